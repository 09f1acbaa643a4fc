// The rows of the curves, then those of the cube, in which red changes fastest.
var<storage, read> entries: array<vec4f>;
var<uniform> curves: Grid;
var<uniform> cube: Grid;
var<uniform> amount: f32;

struct Grid {
  low: vec3f,
  last: u32,
  scale: vec3f,
  start: u32,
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

fn throughCurves(color: vec3f) -> vec3f {
  let place = placeIn(curves, color);
  let at = curves.start + place.index;
  let before = vec3f(entries[at.r].r, entries[at.g].g, entries[at.b].b);
  return mix(before, vec3f(entries[at.r + 1].r, entries[at.g + 1].g, entries[at.b + 1].b), place.share);
}

// Tetrahedral: from a cell's darkest corner to its lightest, one axis at a time, the greatest share first.
fn throughCube(color: vec3f) -> vec3f {
  let place = placeIn(cube, color);
  let share = place.share;
  let size = cube.last + 1;
  let strides = vec3u(1, size, size * size);
  let greatest = greatestOf(share);
  let least = leastOf(share);
  let middle = max(min(share.r, share.g), min(max(share.r, share.g), share.b));
  let darkest = cube.start + dot(place.index, strides);
  let lightest = darkest + strides.r + strides.g + strides.b;
  let second = darkest + select(select(strides.b, strides.g, share.g == greatest), strides.r, share.r == greatest);
  let third = lightest - select(select(strides.b, strides.g, share.g == least), strides.r, share.r == least);
  return entries[darkest].rgb * (1 - greatest) + entries[second].rgb * (greatest - middle) +
    entries[third].rgb * (middle - least) + entries[lightest].rgb * least;
}

fn apply(color: vec4f, position: vec2i) -> vec4f {
  var found = color.rgb;
  if (HAS_CURVES) {
    found = throughCurves(found);
  }
  if (HAS_CUBE) {
    found = throughCube(found);
  }
  return vec4f(select(mix(color.rgb, found, amount), found, amount == 1), color.a);
}
