// Takes extremes over some of a shape's columns, `first` to `last` pixels to each side. Each row of the source already
// has the extreme of the rows within `covered` of it, so a column is read in steps of that many rows and as many again.

#import U16, U8 from abi
#import loadWindow, windowSamples from kernel-kit/window/gray-window
#import SOURCE_CHANNELS, SOURCE_FORMAT, sourceColumn, sourceRow from kernel-kit/image/input as source
#import earlierSamples, earlierVector, earlierWord from kernel-kit/image/input as earlier
#import resultHas, resultPosition, resultStoreSamples, resultView from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import BYTES, keysOf, Sample, sampleAt from kernels/filter/rank/keys
#import samplesOf, storeSamples from kernels/filter/rank/store-keys
#import extremeOf from kernels/filter/extreme/extreme-of
#expect GREATEST

// A thread makes four samples: the pixels of an RGBA quad, or four grey quads one above the other.
const WINDOW_QUADS = 1;
const WINDOW_ROWS = 4;
const ROWS = select(1, WINDOW_ROWS, SOURCE_CHANNELS == 1);

// How far up and down each column reaches, from the middle one outwards.
var<storage, read> reaches: array<i32>;
var<uniform> first: i32;
var<uniform> last: i32;
var<uniform> covered: i32;
// Whether `earlier` has the extremes of the other columns, in the result's layout.
var<uniform> hasEarlier: u32;

fn keysAt(position: vec2i) -> array<Sample, 4> {
  var keys: array<Sample, 4>;
  if (SOURCE_CHANNELS == 1) {
    let window = loadWindow(position);
    @unroll for (var i = 0; i < 4; i++) {
      keys[i] = keysOf(windowSamples(window[i][0]));
    }
  } else {
    @unroll for (var i = 0; i < 4; i++) {
      keys[i] = sampleAt(sourceColumn(position.x + i), sourceRow(position.y));
    }
  }
  return keys;
}

fn earlierKeys(place: vec2u, i: u32) -> Sample {
  let index = place.y * resultView.pitch + place.x;
  if (SOURCE_CHANNELS == 1) {
    return keysOf(earlierSamples(min(place.y + i, u32(resultView.size.y) - 1) * resultView.pitch + place.x));
  }
  if (SOURCE_FORMAT == U8) {
    return Sample(earlierWord(index, i)) & BYTES;
  }
  if (SOURCE_FORMAT == U16) {
    let words = earlierVector(2 * index + i / 2);
    return (select(words.xxyy, words.zzww, i % 2 == 1) >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
  }
  return keysOf(earlierVector(4 * index + i));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id) * vec2u(1, ROWS);
  if (!resultHas(place)) {
    return;
  }
  var extremes: array<Sample, 4>;
  @unroll for (var i = 0; i < 4; i++) {
    extremes[i] = Sample(select(0xffffffffu, 0u, GREATEST));
    if (hasEarlier != 0) {
      extremes[i] = earlierKeys(place, u32(i));
    }
  }
  // The columns go 0, 1, −1, 2, −2 and so on.
  for (var column = max(2 * first - 1, 0); column <= 2 * last; column++) {
    let away = (column + 1) / 2;
    let x = select(-away, away, column % 2 == 1);
    let reach = reaches[away] - covered;
    for (var y = -reach; y <= reach + 2 * covered; y += 2 * covered + 1) {
      let keys = keysAt(resultPosition(place) + vec2i(x, min(y, reach)));
      @unroll for (var i = 0; i < 4; i++) {
        extremes[i] = extremeOf(extremes[i], keys[i]);
      }
    }
  }
  if (SOURCE_CHANNELS == 1) {
    @unroll for (var i = 0; i < 4; i++) {
      let row = place + vec2u(0, u32(i));
      if (resultHas(row)) {
        resultStoreSamples(row, samplesOf(extremes[i]));
      }
    }
  } else {
    storeSamples(place, extremes);
  }
}
