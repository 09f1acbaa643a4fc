// For deep pictures, whose histograms would not fit. The median's key is found from its top bit down: a bit stays set
// if at most half of the window is below the key so far.

#import U16 from abi
#import SOURCE_FORMAT, sourceColumn, sourceRow from kernel-kit/image/input as source
#import resultHas, resultPosition from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import Sample, sampleAt from kernels/filter/rank/keys
#import storeSamples from kernels/filter/rank/store-keys

var<uniform> radius: i32;

const TOP_BIT = select(0x80000000u, 0x8000u, SOURCE_FORMAT == U16);

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let position = resultPosition(place);
  let half = vec4i(2 * radius * (radius + 1));
  var medians: array<Sample, 4>;
  for (var bit = TOP_BIT; bit > 0; bit >>= 1) {
    var below = array<vec4i, 4>();
    for (var y = -radius; y <= radius; y++) {
      let row = sourceRow(position.y + y);
      for (var x = -radius; x <= radius + 3; x++) {
        let keys = sampleAt(sourceColumn(position.x + x), row);
        @unroll for (var i = 0; i < 4; i++) {
          if (abs(x - i) <= radius) {
            below[i] += vec4i(keys < (medians[i] | Sample(bit)));
          }
        }
      }
    }
    @unroll for (var i = 0; i < 4; i++) {
      medians[i] |= select(Sample(), Sample(bit), below[i] <= half);
    }
  }
  storeSamples(place, medians);
}
