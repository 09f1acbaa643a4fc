// Finds where a word's runs touch earlier runs, and calls `touch(pixel, neighbour)` once for each such pair.

#import WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import placeOf, runStarts, wordAt from ./runs
#expect touch

// A workgroup has a thread for each word of its tile.
const TILE = vec2i(WORKGROUP_X, WORKGROUP_Y);

var<uniform> connectivity: u32;

fn shareTile(pixel: vec2i, neighbour: vec2i) -> bool {
  return all(placeOf(pixel) / TILE == placeOf(neighbour) / TILE);
}

// Only the pixels of the word that are in `wanted` are looked at.
fn findContacts(place: vec2i, wanted: u32) {
  const STEPS = array(vec2i(-1, 0), vec2i(0, -1), vec2i(-1, -1), vec2i(1, -1));
  let own = wordAt(place);
  if ((own & wanted) == 0) {
    return;
  }
  // Each of these has, in every pixel's bit, that neighbour's.
  let up = wordAt(place + STEPS[1]);
  let left = (own << 1) | (wordAt(place + STEPS[0]) >> 31);
  let right = (own >> 1) | (wordAt(place - STEPS[0]) << 31);
  let upLeft = (up << 1) | (wordAt(place + STEPS[2]) >> 31);
  let upRight = (up >> 1) | (wordAt(place + STEPS[3]) << 31);
  // A corner counts only where neither pixel beside it makes the same contact.
  let corners = select(0, own & ~up, connectivity == 8);
  var contacts = vec4u(own & left & 1, runStarts(own & up), corners & upLeft & ~left, corners & upRight & ~right);
  contacts &= vec4u(wanted);
  // One loop for all four kinds keeps the threads of a subgroup together.
  while (any(contacts != vec4u())) {
    let kind = firstTrailingBit(dot(vec4u(contacts != vec4u()), vec4u(1, 2, 4, 8)));
    let pixel = vec2i(32 * place.x + i32(firstTrailingBit(contacts[kind])), place.y);
    touch(pixel, pixel + STEPS[kind]);
    contacts &= contacts - vec4u(vec4u(kind) == vec4u(0, 1, 2, 3));
  }
}
