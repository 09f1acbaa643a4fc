// Looks a colour up in a 3D table.

#import TableGrid from abi
#import greatestOf, leastOf from kernel-kit/color/channels
#import placeIn from ./lut

// Red changes fastest.
var<storage, read> corners: array<vec4f>;
var<uniform> cube: TableGrid;

// Tetrahedral: from a cell's darkest corner to its lightest, one axis at a time, the greatest share first.
fn throughCube(color: vec3f) -> vec3f {
  let place = placeIn(cube, color);
  let share = place.share;
  let size = cube.last + 1;
  let strides = vec3u(1, size, size * size);
  let greatest = greatestOf(share);
  let least = leastOf(share);
  let middle = max(min(share.r, share.g), min(max(share.r, share.g), share.b));
  let darkest = dot(place.index, strides);
  let lightest = darkest + strides.r + strides.g + strides.b;
  let second = darkest + select(select(strides.b, strides.g, share.g == greatest), strides.r, share.r == greatest);
  let third = lightest - select(select(strides.b, strides.g, share.g == least), strides.r, share.r == least);
  return corners[darkest].rgb * (1 - greatest) + corners[second].rgb * (greatest - middle) +
    corners[third].rgb * (middle - least) + corners[lightest].rgb * least;
}
