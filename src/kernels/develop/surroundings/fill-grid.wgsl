// One band of one cell. For the level at each end of the band it has two means over the cell's pixels: of a weight that
// falls as a pixel's brightness leaves the level, and of that weight times the brightness.

#import copyPixel from kernel-kit/image/input as copy
#import finiteOrClear, unitDarkest, unitLuma from ./brightness
#expect BANDS, CELL_SIDE

var<uniform> byDarkest: u32;

fn pixelAt(position: vec2i) -> vec4f {
  let corner = CELL_SIDE * vec2i(position.x / BANDS, position.y);
  let levels = f32(position.x % BANDS) + vec2f(0, 1);
  var sums = vec4f();
  for (var i = 0; i < CELL_SIDE * CELL_SIDE; i++) {
    let color = finiteOrClear(copyPixel(corner + vec2i(i % CELL_SIDE, i / CELL_SIDE)));
    let brightness = select(unitLuma(color.rgb), unitDarkest(color.rgb), byDarkest != 0);
    let away = BANDS * brightness - levels;
    let weights = saturate(color.a) * exp(-0.5 * away * away);
    sums += weights.xxyy * vec4f(1, brightness, 1, brightness);
  }
  return sums / (CELL_SIDE * CELL_SIDE);
}
