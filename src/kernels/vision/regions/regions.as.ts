import { SUM_AREA, SUM_NOT_LEFT, SUM_X, SUM_Y, SUMS_PER_REGION } from '../../../generated/abi.as';
import { endOf, listRuns, RUN_BYTES, startOf } from '../components/runs.as';

function raise(at: usize, value: u32): void {
  store<u32>(at, max(load<u32>(at), value));
}

/** For the first `count` components. */
export function measureRegions(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  labels: usize,
  count: u32,
  sums: usize,
): void {
  memory.fill(sums, 0, 4 * SUMS_PER_REGION * count);
  for (let y = 0; y < height; y++) {
    for (let run = edges, end = listRuns(bits, words, y, edges); run < end; run += RUN_BYTES, labels += 4) {
      const component = load<u32>(labels) - 1;
      if (component >= count) continue;
      const at = sums + 4 * SUMS_PER_REGION * component;
      const length = endOf(run) - startOf(run);
      const xs = (<u64>length * <u64>(startOf(run) + endOf(run) - 1)) >> 1;
      store<u32>(at, load<u32>(at, 4 * SUM_AREA) + length, 4 * SUM_AREA);
      store<u64>(at, load<u64>(at, 4 * SUM_X) + xs, 4 * SUM_X);
      store<u64>(at, load<u64>(at, 4 * SUM_Y) + <u64>length * <u64>y, 4 * SUM_Y);
      const bounds = at + 4 * SUM_NOT_LEFT;
      raise(bounds, ~startOf(run));
      raise(bounds + 4, ~y);
      raise(bounds + 8, endOf(run));
      raise(bounds + 12, y + 1);
    }
  }
}

export function labelPixels(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  labels: usize,
  width: i32,
  result: usize,
): void {
  memory.fill(result, 0, 4 * width * height);
  for (let y = 0; y < height; y++, result += 4 * width) {
    for (let run = edges, end = listRuns(bits, words, y, edges); run < end; run += RUN_BYTES, labels += 4) {
      const label = v128.load32_splat(labels);
      const after = result + 4 * endOf(run);
      for (let to = result + 4 * startOf(run); to < after; to += 16) v128.store(to, label);
      // The last vector may have overshot.
      v128.store(after, i32x4.splat(0));
    }
  }
}
