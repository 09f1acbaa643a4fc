// Lists an image's moments as sixteen floats: the minima, the maxima, the means and the deviations.

#import Moments from abi

var<storage, read> moments: Moments;
var<storage, read_write> result: array<vec4f, 4>;

@compute @workgroup_size(1)
fn main() {
  result = array(moments.least, moments.most, moments.mean, sqrt(moments.squares / f32(max(moments.count, 1))));
}
