import type { KilnEngine } from '../../api/engine.js';
import type { KilnImage } from '../../api/image/image.js';
import { clip, grow, type Size } from '../../core/region.js';
import type { DrawnShape } from '../../operations/painting/draw-shapes.js';
import type { MaskRegion } from '../../vision/regions.js';

const [BOUNDS_COLOR, CENTROID_COLOR] = ['#00e65a', '#ff285a'];
/** Lines are a pixel wide for each of these along the picture's longer side, so they still show when it is shrunk. */
const PIXELS_PER_LINE = 800;
/** The pixels of outline in one step, well within what it takes. A cross counts for as much as its cells do, in lines. */
const [OUTLINE_PER_STEP, OUTLINE_OF_CROSS] = [2_000_000, 100];

function shapesOf(region: MaskRegion, picture: Size, line: number): DrawnShape[] {
  const [x, y] = region.centroid.map((it) => Math.round(it - (line - 1) / 2));
  const dot = { x, y, width: line, height: line };
  return [
    { rectangle: clip(grow(region, line), picture), stroke: BOUNDS_COLOR, strokeWidth: line },
    { rectangle: grow(dot, 2 * line, 0), fill: CENTROID_COLOR },
    { rectangle: grow(dot, 0, 2 * line), fill: CENTROID_COLOR },
  ];
}

/** The picture, with a box round each region and a cross on its centroid. */
export async function markRegions(
  kiln: KilnEngine,
  picture: KilnImage,
  regions: readonly MaskRegion[],
): Promise<KilnImage> {
  const line = Math.ceil(Math.max(picture.width, picture.height) / PIXELS_PER_LINE);
  let marked: KilnImage = picture.convert('u8');
  const shapes: DrawnShape[] = [];
  let outline = 0;
  for (const region of regions) {
    shapes.push(...shapesOf(region, picture, line));
    outline += OUTLINE_OF_CROSS * line + 2 * (region.width + region.height);
    if (outline < OUTLINE_PER_STEP) continue;
    // There may be millions of regions, so each step's shapes are let go before the next.
    marked = kiln.fromPixels(await marked.drawShapes(shapes.splice(0)).pixels(), { copy: false });
    outline = 0;
  }
  return marked.drawShapes(shapes);
}
