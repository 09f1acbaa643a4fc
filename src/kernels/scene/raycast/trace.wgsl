// Finds the nearest triangle along a ray, through the hierarchy that bvh.ts builds.

#import DEEPEST_LEAF, LINK_COUNT_BITS from abi

struct Node {
  low: vec3f,
  link: u32,
  high: vec3f,
}

// A triangle is three of these. Positions are repeated so that a test needs no index.
struct Corner {
  position: vec3f,
  vertex: u32,
}

var<storage, read> nodes: array<Node>;
var<storage, read> corners: array<Corner>;

struct Ray {
  origin: vec3f,
  // Two axes at right angles to the ray, and one that measures how far along it a point lies.
  across: vec3f,
  down: vec3f,
  forward: vec3f,
  inverse: vec3f,
  // Widens each box by more than the rounding in `project`, so that no box hides a triangle that would be hit.
  slack: vec3f,
}

struct Hit {
  distance: f32,
  triangle: u32,
  weights: vec3f,
}

const MISS = 1e38f;

fn trace(ray: Ray) -> Hit {
  var hit = Hit(MISS, 0, vec3f());
  var stack: array<u32, DEEPEST_LEAF>;
  var depth = 0;
  var link = nodes[0].link;
  loop {
    let first = link >> LINK_COUNT_BITS;
    let count = link & ((1 << LINK_COUNT_BITS) - 1);
    if (count == 0) {
      let left = nodes[first];
      let right = nodes[first + 1];
      let toLeft = enterBox(ray, left, hit.distance);
      let toRight = enterBox(ray, right, hit.distance);
      if (max(toLeft, toRight) < MISS) {
        stack[depth] = select(left.link, right.link, toLeft <= toRight);
        depth++;
      }
      if (min(toLeft, toRight) < MISS) {
        link = select(right.link, left.link, toLeft <= toRight);
        continue;
      }
    }
    for (var triangle = first; triangle < first + count; triangle++) {
      testTriangle(ray, triangle, &hit);
    }
    if (depth == 0) {
      break;
    }
    depth--;
    link = stack[depth];
  }
  return hit;
}

// How far along the ray a box starts, or MISS.
fn enterBox(ray: Ray, node: Node, limit: f32) -> f32 {
  let toLow = (node.low - ray.origin) * ray.inverse;
  let toHigh = (node.high - ray.origin) * ray.inverse;
  let entries = min(toLow, toHigh) - ray.slack;
  let exits = max(toLow, toHigh) + ray.slack;
  let entry = max(max(entries.x, entries.y), max(entries.z, 0));
  return select(MISS, entry, entry <= min(min(exits.x, exits.y), min(exits.z, limit)));
}

// Watertight, after Woop, Benthin and Wald (2013): seen along the ray, a corner lands on the same point in every
// triangle that shares it, so two neighbours agree about which side of their edge the ray passes.
fn testTriangle(ray: Ray, triangle: u32, hit: ptr<function, Hit>) {
  let a = project(ray, corners[3 * triangle].position);
  let b = project(ray, corners[3 * triangle + 1].position);
  let c = project(ray, corners[3 * triangle + 2].position);
  // The two products of each edge are compared, never subtracted: a fused multiply-add would round only one of them,
  // and a different one in the neighbour.
  let plus = vec3f(b.x, c.x, a.x) * vec3f(c.y, a.y, b.y);
  let minus = vec3f(b.y, c.y, a.y) * vec3f(c.x, a.x, b.x);
  if (any(plus < minus) == any(plus > minus)) {
    return;
  }
  let areas = abs(plus - minus);
  let weights = areas / (areas.x + areas.y + areas.z);
  let distance = dot(weights, vec3f(a.z, b.z, c.z));
  if (distance > 0 && distance < (*hit).distance) {
    *hit = Hit(distance, triangle, weights);
  }
}

// Written with fma so that a compiler has no choice in how it rounds each of the three corners.
fn project(ray: Ray, position: vec3f) -> vec3f {
  let offset = position - ray.origin;
  let axes = transpose(mat3x3f(ray.across, ray.down, ray.forward));
  return fma(axes[0], offset.xxx, fma(axes[1], offset.yyy, axes[2] * offset.z));
}
