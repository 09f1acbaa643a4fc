import { areaOf, clip, type Region, type Size } from '../../../core/region.js';

export const FITS = ['contain', 'cover', 'fill'] as const;
export type CanvasFit = (typeof FITS)[number];

type Pair = readonly [x: number, y: number];

/**
 * Where an image lies on a canvas. Each pixel of `covered` is the mean of the image over a box, which is the pixel's
 * own area when the image shrinks. A box of at least one pixel of the image makes that a linear interpolation.
 */
export interface Placement {
  /** The canvas's pixels that show the image. It may be empty. */
  readonly covered: Region;
  /** The point of the image at the top left corner of `covered`. */
  readonly origin: Pair;
  /** The image's pixels for each of the canvas's. */
  readonly stride: Pair;
  readonly box: Pair;
}

/** Fits `region`, which may have fractions and may reach past the image, to the canvas, about their centres. */
export function place(image: Size, region: Region, canvas: Size, fit: CanvasFit, smooth: boolean): Placement {
  const scales = [canvas.width / region.width, canvas.height / region.height];
  const scale = fit === 'contain' ? Math.min(...scales) : Math.max(...scales);
  const along = (start: 'x' | 'y', length: 'width' | 'height') => {
    // The region's edges fall between the canvas's pixels, so that they are sharp.
    const shown = fit === 'fill' ? canvas[length] : Math.max(1, Math.round(region[length] * scale));
    const offset = Math.floor((canvas[length] - shown) / 2);
    const stride = region[length] / shown;
    const onCanvas = (position: number): number =>
      offset + Math.min(shown, Math.max(0, Math.round((position - region[start]) / stride)));
    const from = Math.max(0, onCanvas(0));
    const origin = region[start] + (from - offset) * stride;
    return { from, size: onCanvas(image[length]) - from, origin, stride, box: smooth ? Math.max(1, stride) : stride };
  };
  const [x, y] = [along('x', 'width'), along('y', 'height')];
  return {
    covered: clip({ x: x.from, y: y.from, width: x.size, height: y.size }, canvas),
    origin: [x.origin, y.origin],
    stride: [x.stride, y.stride],
    box: [x.box, y.box],
  };
}

/** Whether the canvas shows all of the image, pixel for pixel. */
export function isOneToOne({ covered, origin, stride }: Placement, image: Size): boolean {
  return areaOf(covered) === areaOf(image) && origin.every((it) => it === 0) && stride.every((it) => it === 1);
}
