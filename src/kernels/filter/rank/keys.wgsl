// Ranking needs no arithmetic, so it works on keys: whole numbers in the order of the stored values, which give back
// those very bits. Every NaN has a place in that order too. A u8 channel stays where it is in its word.

#import F32, TRANSPARENT, U16, U8 from abi
#import SOURCE_BORDER, SOURCE_CHANNELS, SOURCE_FORMAT, sourceSample, sourceVector, sourceView, sourceWord from kernel-kit/image/input as source

alias Sample = vec4u;

const BYTES = vec4u(0xff, 0xff00, 0xff0000, 0xff000000);
const SIGN = vec4u(0x80000000);

// A float's key. Other formats' samples are their own keys.
fn keysOf(samples: vec4u) -> Sample {
  return select(samples, select(~samples, samples | SIGN, samples < SIGN), SOURCE_FORMAT == F32);
}

// One channel has its key in the first lane.
fn sampleAt(column: i32, row: i32) -> Sample {
  if (SOURCE_BORDER == TRANSPARENT) {
    if (column < 0 || row < 0) {
      return keysOf(vec4u());
    }
  }
  let start = u32(row) * sourceView.pitch;
  let x = u32(column);
  if (SOURCE_CHANNELS == 1) {
    return Sample(keysOf(vec4u(sourceSample(4 * start + x))).x, 0, 0, 0);
  }
  if (SOURCE_FORMAT == U8) {
    return Sample(sourceWord(start + x / 4, x % 4)) & BYTES;
  }
  if (SOURCE_FORMAT == U16) {
    let pair = 2 * start + x / 2;
    let words = vec2u(sourceWord(pair, x % 2 * 2), sourceWord(pair, x % 2 * 2 + 1));
    return (words.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
  }
  return keysOf(sourceVector(4 * start + x));
}
