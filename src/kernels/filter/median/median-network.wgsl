// A quad's medians from one sorting network, which median-network.ts writes. One channel at a time fits the registers.

#import U8 from abi
#import SOURCE_FORMAT, sourceColumn, sourceRow from kernel-kit/image/input as source
#import resultHas, resultPosition from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import Sample, sampleAt from kernels/filter/rank/keys
#import storeSamples from kernels/filter/rank/store-keys
#expect mediansOf, OPAQUE, SIDE

const LINES = SIDE + 3;
const RANKED = select(4, 3, OPAQUE);

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let corner = resultPosition(place) - SIDE / 2;
  var columns: array<i32, LINES>;
  @unroll for (var x = 0; x < LINES; x++) {
    columns[x] = sourceColumn(corner.x + x);
  }
  var quad: array<Sample, 4>;
  for (var channel = 0; channel < RANKED; channel++) {
    let mask = select(Sample(), Sample(0xffffffff), vec4i(0, 1, 2, 3) == vec4i(channel));
    var keys: array<u32, SIDE * LINES>;
    @unroll for (var y = 0; y < SIDE; y++) {
      let row = sourceRow(corner.y + y);
      @unroll for (var x = 0; x < LINES; x++) {
        keys[x * SIDE + y] = keyAt(columns[x], row, channel);
      }
    }
    let medians = mediansOf(&keys);
    @unroll for (var x = 0; x < 4; x++) {
      quad[x] |= Sample(medians[x]) & mask;
    }
  }
  storeSamples(place, quad);
}

fn keyAt(column: i32, row: i32, channel: i32) -> u32 {
  let keys = sampleAt(column, row);
  // Picking from a vector by a variable takes several steps, and a mask one.
  if (SOURCE_FORMAT == U8) {
    return (keys.r | keys.g | keys.b | keys.a) & (0xffu << u32(8 * channel));
  }
  return keys[channel];
}
