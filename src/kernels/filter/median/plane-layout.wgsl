// Where the planes of bits lie: two vectors for each 32 pixels, row after row, and channel after channel.

struct Area {
  // In the whole picture.
  origin: vec2i,
  // In groups of 32 pixels across, and rows down.
  size: vec2u,
}

var<uniform> area: Area;

fn indexOf(place: vec2u, channel: u32) -> u32 {
  return 2 * ((channel * area.size.y + place.y) * area.size.x + place.x);
}
