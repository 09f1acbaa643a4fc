// One ray through the centre of each pixel, and Lambert shading of what it hits.

#import Shot, WRAP from abi
#import textureAt, textureView from kernel-kit/image/input as texture
#import foldIndex, View from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import corners, Hit, MISS, Ray, trace from ./trace
#expect BILINEAR

var<uniform> shot: Shot;
// Five floats for each vertex: its normal, then its uv.
var<storage, read> vertices: array<f32>;
// A thread stores one pixel and not a quad, since neighbouring threads then walk the same nodes.
var<storage, read_write> result: array<u32>;
var<uniform> resultView: View;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (any(place >= vec2u(resultView.size))) {
    return;
  }
  let centre = vec2f(resultView.origin + vec2i(place)) + 0.5;
  let slope = (centre - shot.size / 2) * shot.pixelSize;
  let direction = shot.forward + slope.x * shot.right + slope.y * shot.down;
  let inverse = 1 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
  let across = shot.right - slope.x * shot.forward;
  let down = shot.down - slope.y * shot.forward;
  let hit = trace(Ray(shot.origin, across, down, shot.forward, inverse, shot.margin * abs(inverse)));

  var color = mix(shot.top, shot.bottom, centre.y / shot.size.y);
  if (hit.distance < MISS) {
    color = shade(hit, direction);
  }
  result[4 * place.y * resultView.pitch + place.x] = pack4x8unorm(vec4f(color, 1));
}

fn shade(hit: Hit, direction: vec3f) -> vec3f {
  var normal: vec3f;
  var uv: vec2f;
  for (var i = 0u; i < 3; i++) {
    let at = 5 * corners[3 * hit.triangle + i].vertex;
    normal += hit.weights[i] * vec3f(vertices[at], vertices[at + 1], vertices[at + 2]);
    uv += hit.weights[i] * vec2f(vertices[at + 3], vertices[at + 4]);
  }
  if (dot(normal, normal) < 1e-12) {
    normal = faceNormal(hit.triangle, direction);
  }
  let facing = max(dot(normalize(normal), shot.light), 0);
  return sampleTexture(uv) * mix(shot.ambient, 1, facing);
}

// On the side that the ray comes from.
fn faceNormal(triangle: u32, direction: vec3f) -> vec3f {
  let a = corners[3 * triangle].position;
  let normal = cross(normalize(corners[3 * triangle + 1].position - a), normalize(corners[3 * triangle + 2].position - a));
  return select(-direction, faceForward(normal, direction, normal), dot(normal, normal) > 1e-30);
}

// The texture repeats, and v runs up it. A uv that only rounding took past 0 or 1 stays on its own side.
fn sampleTexture(uv: vec2f) -> vec3f {
  let inside = select(fract(uv), saturate(uv), abs(uv - 0.5) < vec2f(0.500001));
  let size = textureView.size;
  if (!BILINEAR) {
    // Without the nudge, rounding would speckle a row of pixels that runs along the edge between two texels.
    return texel(min(vec2i((inside + 1e-6) * vec2f(size)), size - 1));
  }
  let place = inside * vec2f(size) - 0.5;
  let corner = vec2i(floor(place));
  let share = fract(place);
  let below = mix(texel(corner), texel(corner + vec2i(1, 0)), share.x);
  let above = mix(texel(corner + vec2i(0, 1)), texel(corner + vec2i(1, 1)), share.x);
  return mix(below, above, share.y);
}

fn texel(place: vec2i) -> vec3f {
  let size = textureView.size;
  return textureAt(foldIndex(place.x, size.x, WRAP), size.y - 1 - foldIndex(place.y, size.y, WRAP)).rgb;
}
