// How the image is cut into blocks, which lie in pairs: one as the real parts of a slab, and the next as the imaginary.

#import MatchGrid from abi

var<uniform> grid: MatchGrid;
var<uniform> pairsAcross: i32;
var<uniform> pairs: i32;

fn slabPoints() -> i32 {
  return grid.blockSize.x * grid.blockSize.y;
}
