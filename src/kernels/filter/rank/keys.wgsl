// Ranking needs no arithmetic, so it works on keys: whole numbers in the order of the stored values, which give back
// those very bits. Every NaN has a place in that order too. A u8 channel stays where it is in its word.

alias Sample = vec4u;

const BYTES = vec4u(0xff, 0xff00, 0xff0000, 0xff000000);
const SIGN = vec4u(0x80000000);

fn sampleAt(column: i32, row: i32) -> Sample {
  let isClear = SOURCE_BORDER == TRANSPARENT && (column < 0 || row < 0);
  if (isClear) {
    return select(Sample(), SIGN, SOURCE_FORMAT == F32);
  }
  let start = u32(row) * sourceView.pitch;
  let x = u32(column);
  if (SOURCE_FORMAT == U8) {
    return Sample(source[start + x / 4][x % 4]) & BYTES;
  }
  if (SOURCE_FORMAT == U16) {
    let pair = 2 * start + x / 2;
    let words = vec2u(source[pair][x % 2 * 2], source[pair][x % 2 * 2 + 1]);
    return (words.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
  }
  let bits = source[4 * start + x];
  return select(~bits, bits | SIGN, bits < SIGN);
}
