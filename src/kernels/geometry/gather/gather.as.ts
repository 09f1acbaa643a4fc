import { View } from '../../../cpu/tasks/view.as';

/** A transposition reads this many source rows side by side, whose cache lines then serve the next result rows. */
const TRANSPOSED_BLOCK = 32;

/** The tables are those of gather.wgsl. The `runLength` columns from `runStart` on are in order in the source. */
export function gatherPixels(
  result: View,
  source: View,
  across: usize,
  down: usize,
  background: usize,
  transposes: bool,
  runStart: i32,
  runLength: i32,
): void {
  const pixelBytes = result.pixelBytes;
  const acrossStep = transposes ? source.pitch : pixelBytes;
  const downStep = transposes ? pixelBytes : source.pitch;
  const block = transposes ? TRANSPOSED_BLOCK : result.width;
  for (let left = 0; left < result.width; left += block) {
    const right = min(left + block, result.width);
    for (let y = 0; y < result.height; y++) {
      const to = result.data + y * result.pitch;
      const row = load<i32>(down + 4 * y);
      // With no step, every pick lands on the background.
      const from = row < 0 ? background : source.data + row * downStep;
      const step = row < 0 ? 0 : acrossStep;
      let x = left;
      if (row >= 0 && runLength > 0) {
        pick(pixelBytes, to, from, step, across, left, runStart, background);
        const run = from + load<i32>(across + 4 * runStart) * pixelBytes;
        memory.copy(to + runStart * pixelBytes, run, runLength * pixelBytes);
        x = runStart + runLength;
      }
      pick(pixelBytes, to, from, step, across, x, right, background);
    }
  }
}

function pick(
  pixelBytes: i32,
  to: usize,
  from: usize,
  step: i32,
  across: usize,
  left: i32,
  right: i32,
  background: usize,
): void {
  if (pixelBytes == 4) pickAs<u32>(to, from, step, across, left, right, background);
  else if (pixelBytes == 1) pickAs<u8>(to, from, step, across, left, right, background);
  else if (pixelBytes == 2) pickAs<u16>(to, from, step, across, left, right, background);
  else if (pixelBytes == 8) pickAs<u64>(to, from, step, across, left, right, background);
  else pickAs<v128>(to, from, step, across, left, right, background);
}

function pickAs<Pixel>(
  to: usize,
  from: usize,
  step: i32,
  across: usize,
  left: i32,
  right: i32,
  background: usize,
): void {
  for (let x = left; x < right; x++) {
    const index = load<i32>(across + 4 * x);
    store<Pixel>(to + x * sizeof<Pixel>(), load<Pixel>(index < 0 ? background : from + index * step));
  }
}
