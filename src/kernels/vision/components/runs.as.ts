// A run is set bits side by side in one row of a mask. A row's runs are listed as pairs of i32: a start and an end.

export const RUN_BYTES = 8;

/** Lists the runs of row `y` at `edges`, and gives the address after the last. */
export function listRuns(bits: usize, words: i32, y: i32, edges: usize): usize {
  let before: u32 = 0;
  for (let i = 0, from = bits + 4 * words * y; i < words; i++, from += 4) {
    const word = load<u32>(from);
    for (let changes = word ^ ((word << 1) | before); changes != 0; changes &= changes - 1, edges += 4) {
      store<i32>(edges, 32 * i + ctz(changes));
    }
    before = word >>> 31;
  }
  store<i32>(edges, 32 * words);
  return edges + 4 * before;
}

export function startOf(run: usize): i32 {
  return load<i32>(run);
}

export function endOf(run: usize): i32 {
  return load<i32>(run, 4);
}

export function countRuns(bits: usize, words: i32, height: i32, before: usize): void {
  let count: u32 = 0;
  for (let y = 0; y < height; y++, before += 4) {
    store<u32>(before, count);
    let last: u32 = 0;
    for (let i = 0; i < words; i++, bits += 4) {
      const word = load<u32>(bits);
      count += popcnt(word & ~((word << 1) | last));
      last = word >>> 31;
    }
  }
  store<u32>(before, count);
}
