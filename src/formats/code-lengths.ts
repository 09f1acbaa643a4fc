/**
 * The lengths of the prefix code that spends the fewest bits on symbols of these weights, by the package-merge method.
 * The weights come lightest first, and there are at least two.
 */
export function codeLengths(leaves: Float64Array, longest: number): Uint8Array {
  // Each level has the leaves, and the items of the level before in pairs.
  const levels = [leaves];
  while (levels.length < longest) {
    const items = levels[0];
    const pairs = new Float64Array(items.length >> 1).map((_, i) => items[2 * i] + items[2 * i + 1]);
    levels.unshift(Float64Array.of(...leaves, ...pairs).sort());
  }
  // A leaf's code has a bit for each level at which it is among the lightest items.
  const lengths = new Uint8Array(leaves.length);
  let taken = 2 * (leaves.length - 1);
  for (const items of levels) {
    let leaf = 0;
    for (const weight of items.subarray(0, taken)) if (weight === leaves[leaf]) lengths[leaf++]++;
    taken = 2 * (taken - leaf);
  }
  return lengths;
}
