// Multiplies the conjugate of each slab's spectrum by the template's, two points to a thread. The forward transform of
// that is the conjugate of the correlation, so no inverse is needed.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import conjugate, product from kernels/array/fft/complex
#import pairs, slabPoints from ./blocks

var<storage, read> spectra: array<vec4f>;
var<storage, read_write> products: array<vec4f>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  let pitch = slabPoints() / 2;
  if (place.x >= pitch || place.y >= pairs) {
    return;
  }
  let own = spectra[place.y * pitch + place.x];
  let other = spectra[pairs * pitch + place.x];
  products[place.y * pitch + place.x] = vec4f(product(conjugate(own.xy), other.xy), product(conjugate(own.zw), other.zw));
}
