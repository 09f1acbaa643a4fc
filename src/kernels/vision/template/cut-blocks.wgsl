// Lays out the image's blocks, and then the template, for their transforms. Both have the template's mean taken off.

#import Moments from abi
#import patternAt from kernel-kit/image/input as pattern
#import sourceAt from kernel-kit/image/input as source
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import grid, pairs, pairsAcross from ./blocks

var<storage, read> moments: Moments;
var<storage, read_write> blocks: array<vec2f>;

fn centred(position: vec2i) -> f32 {
  let inside = min(position, grid.imageSize - 1);
  return select(0, sourceAt(inside.x, inside.y).r - moments.mean.r, all(inside == position));
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  let slab = place.y / grid.blockSize.y;
  if (place.x >= grid.blockSize.x || slab > pairs) {
    return;
  }
  let inBlock = vec2i(place.x, place.y - slab * grid.blockSize.y);
  var point = vec2f();
  if (slab < pairs) {
    let position = vec2i(2 * (slab % pairsAcross), slab / pairsAcross) * grid.step + inBlock;
    point = vec2f(centred(position), centred(position + vec2i(grid.step.x, 0)));
  } else if (all(inBlock < grid.templateSize)) {
    point.x = patternAt(inBlock.x, inBlock.y).r - moments.mean.r;
  }
  blocks[place.y * grid.blockSize.x + place.x] = point;
}
