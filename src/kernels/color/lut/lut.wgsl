// What all colour tables share: finding a colour's place, and mixing the result in.

#import TableGrid from abi

var<uniform> amounts: vec3f;

// On each axis, the entry at or before a colour, and how far the colour is towards the next.
struct Place {
  index: vec3u,
  share: vec3f,
}

fn placeIn(grid: TableGrid, color: vec3f) -> Place {
  let place = clamp((color - grid.low) * grid.scale, vec3f(), vec3f(f32(grid.last)));
  let index = min(vec3u(place), vec3u(grid.last - 1));
  return Place(index, place - vec3f(index));
}

// An amount of 0 or 1 gives the colour or the table's entry exactly.
fn moveTowards(color: vec4f, found: vec3f) -> vec4f {
  // The usual case is spared the mixing, which is a twentieth of a cube's time.
  if (all(amounts == vec3f(1))) {
    return vec4f(found, color.a);
  }
  let blended = select(mix(color.rgb, found, amounts), color.rgb, amounts == vec3f());
  return vec4f(select(blended, found, amounts == vec3f(1)), color.a);
}
