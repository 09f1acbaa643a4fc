import type { Pixels } from '../../core/pixels.js';
import { clip, grow, type Region } from '../../core/region.js';
import type { MaskRegion } from '../../vision/regions.js';

const BOUNDS_COLOR = [0, 230, 90, 255];
const CENTROID_COLOR = [255, 40, 90, 255];
/** Lines are a pixel wide for each of these along the picture's longer side, so they still show when it is shrunk. */
const PIXELS_PER_LINE = 800;

/** Draws a box round each region and a cross on its centroid, in place. There may be millions, too many for `drawShapes`. */
export function drawRegions(pixels: Pixels<'u8'>, regions: readonly MaskRegion[]): Pixels<'u8'> {
  const line = Math.ceil(Math.max(pixels.width, pixels.height) / PIXELS_PER_LINE);
  function fill(rectangle: Region, color: readonly number[]): void {
    const { x, y, width, height } = clip(rectangle, pixels);
    for (let row = y; row < y + height; row++) {
      for (let column = x; column < x + width; column++) pixels.data.set(color, 4 * (row * pixels.width + column));
    }
  }
  for (const region of regions) {
    const box = clip(grow(region, line), pixels);
    for (const y of [box.y, box.y + box.height - line]) fill({ ...box, y, height: line }, BOUNDS_COLOR);
    for (const x of [box.x, box.x + box.width - line]) fill({ ...box, x, width: line }, BOUNDS_COLOR);
    const [x, y] = region.centroid.map((it) => Math.round(it - (line - 1) / 2));
    const dot = { x, y, width: line, height: line };
    for (const arm of [grow(dot, 2 * line, 0), grow(dot, 0, 2 * line)]) fill(arm, CENTROID_COLOR);
  }
  return pixels;
}
