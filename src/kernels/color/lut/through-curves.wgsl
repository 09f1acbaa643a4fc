// Looks each channel up in a curve of its own.

#import TableGrid from abi
#import placeIn from ./lut

// The ends of red's segments, then green's and blue's.
var<storage, read> segments: array<vec2f>;
var<uniform> curves: TableGrid;

fn throughCurves(color: vec3f) -> vec3f {
  let place = placeIn(curves, color);
  let at = place.index + vec3u(0, 1, 2) * curves.last;
  let ends = transpose(mat3x2f(segments[at.r], segments[at.g], segments[at.b]));
  return mix(ends[0], ends[1], place.share);
}
