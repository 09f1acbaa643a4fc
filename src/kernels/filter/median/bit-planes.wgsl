// Turns u8 pixels into planes of bits, with the border filled in, for median-bits.wgsl. A thread takes 32 pixels of a
// row. For each channel it stores 8 words: word b has bit b of each pixel, the leftmost lowest.

#import sourceColumn, sourceRow from kernel-kit/image/input as source
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import sampleAt from kernels/filter/rank/keys
#import area, indexOf from ./plane-layout
#expect RANKED

var<storage, read_write> planes: array<vec4u>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (any(place >= area.size)) {
    return;
  }
  let start = area.origin + vec2i(place) * vec2i(32, 1);
  let row = sourceRow(start.y);
  // The bytes of `octets[b][n]` are the channels' bits number b, for the pixels from 8 n on.
  var octets: array<vec4u, 8>;
  for (var x = 0; x < 8; x++) {
    var words = vec4u();
    @unroll for (var n = 0; n < 4; n++) {
      let keys = sampleAt(sourceColumn(start.x + 8 * n + x), row);
      words[n] = keys.r | keys.g | keys.b | keys.a;
    }
    @unroll for (var bit = 0; bit < 8; bit++) {
      octets[bit] |= ((words >> vec4u(u32(bit))) & vec4u(0x01010101)) << vec4u(u32(x));
    }
  }
  for (var channel = 0u; channel < RANKED; channel++) {
    @unroll for (var half = 0; half < 2; half++) {
      var words = vec4u();
      @unroll for (var i = 0; i < 4; i++) {
        words[i] = dot((octets[4 * half + i] >> vec4u(8 * channel)) & vec4u(0xff), vec4u(1, 1 << 8, 1 << 16, 1 << 24));
      }
      planes[indexOf(place, channel) + u32(half)] = words;
    }
  }
}
