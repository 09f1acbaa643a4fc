// Unites the runs that touch across the borders of tiles.

#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import findContacts, shareTile, TILE from ./contacts
#import firstNodeAt, placeOf, rankOf from ./runs
#import unite from ./union-find

fn nodeOf(pixel: vec2i) -> i32 {
  return firstNodeAt(placeOf(pixel)) + rankOf(pixel);
}

fn touch(pixel: vec2i, neighbour: vec2i) {
  if (!shareTile(pixel, neighbour)) {
    unite(nodeOf(pixel), nodeOf(neighbour));
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec2i(threadAt(id));
  let inTile = place % TILE;
  let sides = u32(inTile.x == 0) | (u32(inTile.x == TILE.x - 1) << 31);
  findContacts(place, select(sides, 0xffffffff, inTile.y == 0));
}
