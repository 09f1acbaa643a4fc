import { View } from '../../../cpu/tasks/view.as';
import { NO_BACKGROUND } from '../../../generated/abi.as';

/** The background of up to eight rows of 16 columns, as a byte for each column. */
function packEight(from: usize, pitch: i32, rows: i32): v128 {
  let bytes = i8x16.splat(0);
  for (let row = min(rows, 8) - 1; row >= 0; row--) {
    bytes = i8x16.sub(i8x16.add(bytes, bytes), i8x16.ge_s(v128.load(from + row * pitch), i8x16.splat(0)));
  }
  return bytes;
}

function interleaveLow(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function interleaveHigh(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

export function packColumns(result: View, source: View): void {
  const pitch = source.pitch;
  for (let band = result.y; band < result.y + result.height; band++) {
    const rows = source.y + source.height - 32 * band;
    for (let x = result.x; x < result.x + result.width; x += 16) {
      const from = source.at(x, 32 * band);
      const first = packEight(from, pitch, rows);
      const second = packEight(from + 8 * pitch, pitch, rows - 8);
      const third = packEight(from + 16 * pitch, pitch, rows - 16);
      const fourth = packEight(from + 24 * pitch, pitch, rows - 24);
      const to = result.at(x, band);
      v128.store(to, interleaveLow(interleaveLow(first, third), interleaveLow(second, fourth)));
      v128.store(to, interleaveHigh(interleaveLow(first, third), interleaveLow(second, fourth)), 16);
      v128.store(to, interleaveLow(interleaveHigh(first, third), interleaveHigh(second, fourth)), 32);
      v128.store(to, interleaveHigh(interleaveHigh(first, third), interleaveHigh(second, fourth)), 48);
    }
  }
}

export function findGapsBetweenBands(columns: usize, width: i32, bands: i32, above: usize, below: usize): void {
  const pitch = 4 * width;
  const lastBand = pitch * (bands - 1);
  for (let at = 0; at < pitch; at += 4) {
    store<u32>(above + at, NO_BACKGROUND);
    store<u32>(below + lastBand + at, NO_BACKGROUND);
  }
  for (let at = 0; at < lastBand; at += 4) {
    const word = load<u32>(columns + at);
    store<u32>(above + at + pitch, clz(word) + select<u32>(1, load<u32>(above + at), word != 0));
  }
  for (let at = lastBand + pitch - 4; at >= pitch; at -= 4) {
    const word = load<u32>(columns + at);
    store<u32>(below + at - pitch, ctz(word) + select<u32>(1, load<u32>(below + at), word != 0));
  }
}

/** The three views have whole rows. `gaps` and `line` have room for a row of words, and `stack` for one of parabolas. */
export function findDistances(
  result: View,
  columns: View,
  above: View,
  below: View,
  gaps: usize,
  line: usize,
  stack: usize,
): void {
  const width = columns.width;
  for (let y = result.y; y < result.y + result.height; y++) {
    const row = y & 31;
    const words = columns.at(0, y >> 5);
    const ups = above.at(0, y >> 5);
    const downs = below.at(0, y >> 5);
    memory.fill(line, 0, 4 * width);
    // Background hides all that lies beyond it, so each run of foreground is a problem of its own.
    for (let x = 0; x < width; x++) {
      const start = x;
      for (; x < width; x++) {
        const word = load<u32>(words + 4 * x);
        const upper = word << (31 - row);
        const lower = word >>> row;
        if (lower & 1) break;
        const up = select<u32>(clz(upper), load<u32>(ups + 4 * x) + row, upper != 0);
        const down = select<u32>(ctz(lower), load<u32>(downs + 4 * x) + 31 - row, lower != 0);
        store<u32>(gaps + 4 * x, min(up, down));
      }
      store<u32>(gaps + 4 * x, 0);
      if (x > start) fillRun(line, gaps, max(start - 1, 0), min(x, width - 1), stack);
    }
    const to = result.at(result.x, y);
    const from = line + 4 * result.x;
    for (let at = 0; at < 4 * result.width; at += 16) v128.store(to + at, f32x4.sqrt(v128.load(from + at)));
  }
}

/** (x − column)² + gap², which is x² − 2 × x × column + `offset`. It is the lowest of them from `start` on. */
@unmanaged
class Parabola {
  column: f64;
  gapSquared: f64;
  offset: f64;
  start: f64;
}

const PARABOLA_BYTES = 32;

/** The squared distances from `first` to `last`, by Felzenszwalb and Huttenlocher's lower envelope of parabolas. */
function fillRun(line: usize, gaps: usize, first: i32, last: i32, stack: usize): void {
  let end = stack;
  for (let x = first; x <= last; x++) {
    const gap = load<i32>(gaps + 4 * x);
    if (gap >= NO_BACKGROUND) continue;
    const column = <f64>x;
    const gapSquared = <f64>gap * <f64>gap;
    const offset = column * column + gapSquared;
    let start: f64 = -Infinity;
    for (; end > stack; end -= PARABOLA_BYTES) {
      const top = changetype<Parabola>(end - PARABOLA_BYTES);
      start = (offset - top.offset) / (2 * (column - top.column));
      if (start > top.start) break;
    }
    const added = changetype<Parabola>(end);
    added.column = column;
    added.gapSquared = gapSquared;
    added.offset = offset;
    added.start = start;
    end += PARABOLA_BYTES;
  }
  if (end == stack) {
    for (let x = first; x <= last; x++) store<f32>(line + 4 * x, Infinity);
    return;
  }
  end -= PARABOLA_BYTES;
  for (let x = last; x >= first; x--) {
    while (changetype<Parabola>(end).start > <f64>x) end -= PARABOLA_BYTES;
    const lowest = changetype<Parabola>(end);
    const across = <f64>x - lowest.column;
    store<f32>(line + 4 * x, <f32>(across * across + lowest.gapSquared));
  }
}
