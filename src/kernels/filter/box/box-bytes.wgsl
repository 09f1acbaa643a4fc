// The terms and the means of opaque RGBA bytes, in whole numbers. Between the axes a pixel is still one word, with 10
// bits for each colour, which halves that traffic and moves a result by at most an eighth of a level.

#import sourceColumn, sourceVector, sourceView, sourceWord from kernel-kit/image/input as source
#import resultStoreVector, resultView from kernel-kit/image/output as result
#import Fixed, radius, Terms from ./box-sums
#expect IS_FIRST

const SOURCE_BITS = select(10u, 8u, IS_FIRST);
const RESULT_BITS = select(8u, 10u, IS_FIRST);
// As many as fit beside a mean.
const SHARE_BITS = 32 - RESULT_BITS;

alias Means = vec4u;

fn toFixed(word: u32) -> Fixed {
  let colors = (vec3u(word) >> (vec3u(0, 1, 2) * SOURCE_BITS)) & vec3u((1u << SOURCE_BITS) - 1);
  return Fixed(vec4i(), vec4u(colors, 0));
}

fn termsAt(index: u32) -> Terms {
  let words = sourceVector(index);
  return Terms(toFixed(words.x), toFixed(words.y), toFixed(words.z), toFixed(words.w));
}

fn termsFrom(x: i32, row: u32) -> Terms {
  var terms: Terms;
  @unroll for (var i = 0; i < 4; i++) {
    let column = u32(sourceColumn(x + i));
    terms[i] = toFixed(sourceWord(row * sourceView.pitch + column / 4, column % 4));
  }
  return terms;
}

fn meansOf(sums: Terms, place: vec2u) -> Means {
  let count = u32(2 * radius + 1);
  let share = ((1u << (SHARE_BITS + RESULT_BITS - SOURCE_BITS)) + count / 2) / count;
  var means = Means();
  @unroll for (var i = 0; i < 4; i++) {
    let colors = (sums[i].fraction.rgb * share + (1u << (SHARE_BITS - 1))) >> vec3u(SHARE_BITS);
    means[i] = colors.r | (colors.g << RESULT_BITS) | (colors.b << (2 * RESULT_BITS)) | select(0xff000000, 0u, IS_FIRST);
  }
  return means;
}

fn storeMeans(place: vec2u, means: Means) {
  resultStoreVector(place.y * resultView.pitch + place.x, means);
}
