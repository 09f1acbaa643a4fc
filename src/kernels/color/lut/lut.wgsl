var<uniform> amounts: vec3f;

struct Grid {
  low: vec3f,
  last: u32,
  scale: vec3f,
}

// On each axis, the entry at or before a colour, and how far the colour is towards the next.
struct Place {
  index: vec3u,
  share: vec3f,
}

fn placeIn(grid: Grid, color: vec3f) -> Place {
  let place = clamp((color - grid.low) * grid.scale, vec3f(), vec3f(f32(grid.last)));
  let index = min(vec3u(place), vec3u(grid.last - 1));
  return Place(index, place - vec3f(index));
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let found = throughCube(throughCurves(color.rgb));
  let blended = select(mix(color.rgb, found, amounts), color.rgb, amounts == vec3f());
  return vec4f(select(blended, found, amounts == vec3f(1)), color.a);
}
