import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { color } from '../../core/color.js';
import { colorIn } from '../../core/color-spaces.js';
import { FULL_SCALE, isBounded } from '../../core/layout.js';
import { number, parseOptions } from '../../core/parameters.js';
import type { PixelFormat } from '../../core/pixels.js';
import { type Region, wholeOf } from '../../core/region.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { colorimetryOf, rgbaOf } from '../../graph/types.js';
import { measureContent, regionIn } from '../../kernels/geometry/content-bounds/content-bounds.js';
import type { PreparedRequest } from '../../runtime/session.js';
import type { KilnImage } from './image.js';

export interface TrimBorderOptions extends Abortable {
  /** The border's colour, as in CSS; by default that of the top left pixel. */
  background?: string;
  /** How far, in 0..1, a channel may be from the border's and still belong to it; by default 0.1. */
  tolerance?: number;
}

export interface Trimmed<Format extends PixelFormat = PixelFormat> {
  readonly image: KilnImage<Format>;
  /** Where it lay in the source, as `crop` takes it. */
  readonly region: Region;
}

export const TRIM_OPTIONS = { background: color().optional(), tolerance: number(0, 1).in('%').default(0.1) };

/** Less than a level of 16 bits, and more than floats lose. With it, a gap of exactly the tolerance is always within it. */
const ROUNDING = 2 ** -20;

/** The bounds of all that is not border. There are none in a picture that is all border. */
export function prepareContentBounds(image: ImageNode, options: unknown): PreparedRequest<Region | undefined> {
  const schema = { ...TRIM_OPTIONS, signal: signalParameter };
  const { background, tolerance, signal } = parseOptions('trimBorder', schema, options);
  const { format } = image.type;
  const stored = (value: number): number =>
    isBounded(format) ? Math.round(value * FULL_SCALE[format]) / FULL_SCALE[format] : value;
  const levels = background && Float32Array.from(colorIn(background, colorimetryOf(image.type)), stored);
  const plain = levels ? sourceNode(rgbaOf({ width: 1, height: 1 }, 'f32'), levels) : image;
  const node = measureContent(image, plain, tolerance + ROUNDING);
  const into = new Uint8Array(node.type.byteLength);
  return { targets: [{ node, into }], signal, finish: () => regionIn(into) };
}

export function prepareTrim<Format extends PixelFormat>(
  source: KilnImage<Format>,
  options: unknown,
): PreparedRequest<Trimmed<Format>> {
  const bounds = prepareContentBounds(source.node, options);
  return {
    ...bounds,
    async finish() {
      const region = await bounds.finish();
      return region ? { image: source.crop(region), region } : { image: source, region: wholeOf(source) };
    },
  };
}
