import { choice, parseOptions } from '../../core/parameters.js';
import type { PixelFormat } from '../../core/pixels.js';
import { clip, type Region } from '../../core/region.js';
import { FITS, layOut, position } from '../../operations/geometry/fit.js';
import { resize } from '../../operations/geometry/resize.js';
import { side } from '../../operations/geometry/sides.js';
import type { OptionsOf } from '../../operations/operation.js';
import type { KilnImage } from './image.js';

/** Those of `resize`, but both sides must be given, `fit` is `contain` by default, and the position must be known at once. */
export interface LetterboxOptions extends Omit<OptionsOf<typeof resize>, 'scale'> {
  width: number;
  height: number;
  position?: Exclude<OptionsOf<typeof resize>['position'], 'attention'>;
}

/** An image fitted to a box. A point of the source lies at `point × scale + offset` in it. */
export interface Letterbox<Format extends PixelFormat = PixelFormat> {
  readonly image: KilnImage<Format>;
  /** The two differ a little, since each side is rounded to whole pixels. */
  readonly scale: { readonly x: number; readonly y: number };
  /** In whole pixels; below 0 where the picture is cropped. */
  readonly offset: { readonly x: number; readonly y: number };
  /** The part of `image` that is not padding, as `crop` takes it. */
  readonly region: Region;
  /** From a point of `image` to the source's. `[0, 0]` is the top left corner of a picture's first pixel. */
  toSource(point: readonly [x: number, y: number]): [x: number, y: number];
}

const { scale: _, ...RESIZING } = resize.parameters;
const OPTIONS = {
  ...RESIZING,
  width: side(''),
  height: side(''),
  fit: choice(FITS).default('contain'),
  position: position('').default('center'),
};

export function letterboxOf<Format extends PixelFormat>(
  source: KilnImage<Format>,
  options: LetterboxOptions,
): Letterbox<Format> {
  const fitting = parseOptions('letterbox', OPTIONS, options);
  const image = source.resize({ ...options, fit: fitting.fit });
  const { scaled, window } = layOut(source, fitting);
  // Subtracting from 0 gives no −0.
  const offset = { x: 0 - window.x, y: 0 - window.y };
  return {
    image,
    scale: { x: scaled.width / source.width, y: scaled.height / source.height },
    offset,
    region: clip({ ...offset, ...scaled }, window),
    toSource: ([x, y]) => [
      ((x + window.x) * source.width) / scaled.width,
      ((y + window.y) * source.height) / scaled.height,
    ],
  };
}
