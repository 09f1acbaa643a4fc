// Moves pixels, by one table for the columns and one for the rows.

#import SOURCE_CHANNELS, SOURCE_FORMAT, sourceAt, sourceSample, sourceView from kernel-kit/image/input as source
#import resultHas, resultStore, resultStoreSamples from kernel-kit/image/output as result
#import packValues, Quad, unpackSamples from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#expect TRANSPOSES

// Where each column and each row of the result comes from in the source's buffer. Below 0 is the background.
var<storage, read> across: array<vec4i>;
var<storage, read> down: array<i32>;
var<uniform> background: vec4f;

fn placeOf(x: i32, y: i32) -> vec2i {
  return max(select(vec2i(x, y), vec2i(y, x), TRANSPOSES), vec2i());
}

fn picked(x: i32, y: i32) -> vec4f {
  let at = placeOf(x, y);
  return select(sourceAt(at.x, at.y), background, min(x, y) < 0);
}

// One channel moves as it is stored, since a float cannot hold every u32.
fn pickedSample(x: i32, y: i32) -> u32 {
  let at = vec2u(placeOf(x, y));
  let outside = unpackSamples(packValues(background.rrrr, SOURCE_FORMAT), SOURCE_FORMAT).x;
  return select(sourceSample(4 * at.y * sourceView.pitch + at.x), outside, min(x, y) < 0);
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id);
  if (!resultHas(place)) {
    return;
  }
  let x = across[place.x];
  let y = down[place.y];
  if (SOURCE_CHANNELS == 1) {
    resultStoreSamples(place, vec4u(pickedSample(x[0], y), pickedSample(x[1], y), pickedSample(x[2], y), pickedSample(x[3], y)));
  } else {
    resultStore(place, Quad(picked(x[0], y), picked(x[1], y), picked(x[2], y), picked(x[3], y)));
  }
}
