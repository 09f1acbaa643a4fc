// A quad's medians from one sorting network, which median-network.ts writes. One channel at a time fits the registers.

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let corner = resultPosition(place) - SIDE / 2;
  var quad: array<Sample, 4>;
  for (var channel = 0; channel < select(4, 3, OPAQUE); channel++) {
    let mask = select(Sample(), Sample(0xffffffff), vec4i(0, 1, 2, 3) == vec4i(channel));
    var keys: array<u32, SIDE * LINES>;
    @unroll for (var x = 0; x < LINES; x++) {
      @unroll for (var y = 0; y < SIDE; y++) {
        keys[x * SIDE + y] = keyAt(corner + vec2i(x, y), channel);
      }
    }
    let medians = mediansOf(&keys);
    @unroll for (var x = 0; x < 4; x++) {
      quad[x] |= Sample(medians[x]) & mask;
    }
  }
  storeSamples(place, quad);
}

fn keyAt(position: vec2i, channel: i32) -> u32 {
  let keys = sampleAt(sourceColumn(position.x), sourceRow(position.y));
  // Picking from a vector by a variable takes several steps, and a mask one.
  if (SOURCE_FORMAT == U8) {
    return (keys.r | keys.g | keys.b | keys.a) & (0xffu << u32(8 * channel));
  }
  return keys[channel];
}
