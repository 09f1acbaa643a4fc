// A window that slides along one channel, whose neighbours share a vector. Sums are whole numbers, and may wrap round.

/** The sum of `count` words, in every lane. */
export function sumOfWords(words: usize, count: i32): v128 {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += load<i32>(words + 4 * i);
  return i32x4.splat(sum);
}

/** The sum after each of four moves, at which one value enters and one leaves. `before` has the sum so far in every lane. */
export function slideFour(before: v128, entering: v128, leaving: v128): v128 {
  const zero = i32x4.splat(0);
  const changes = i32x4.sub(entering, leaving);
  const pairs = i32x4.add(changes, v128.shuffle<i32>(zero, changes, 3, 4, 5, 6));
  return i32x4.add(before, i32x4.add(pairs, v128.shuffle<i32>(zero, pairs, 2, 3, 4, 5)));
}

export function lastOf(sums: v128): v128 {
  return v128.shuffle<i32>(sums, sums, 3, 3, 3, 3);
}
