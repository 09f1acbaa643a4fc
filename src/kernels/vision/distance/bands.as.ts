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
