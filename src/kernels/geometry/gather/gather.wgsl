// Where each column and each row of the result comes from in the source's buffer. Below 0 is the background.
var<storage, read> across: array<vec4i>;
var<storage, read> down: array<i32>;
var<uniform> background: vec4f;

fn picked(x: i32, y: i32) -> vec4f {
  let at = max(select(vec2i(x, y), vec2i(y, x), TRANSPOSES), vec2i());
  return select(sourceAt(at.x, at.y), background, min(x, y) < 0);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let x = across[place.x];
  let y = down[place.y];
  resultStore(place, Quad(picked(x[0], y), picked(x[1], y), picked(x[2], y), picked(x[3], y)));
}
