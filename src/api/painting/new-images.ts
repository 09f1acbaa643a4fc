// Images of a colour or a gradient. The host holds one pixel, which the backend spreads out.
import { type Color, color, isGray } from '../../core/color.js';
import { COLOR_SPACES, type ColorSpace, colorIn, SPACES } from '../../core/color-spaces.js';
import { FULL_SCALE, SAMPLE_ARRAYS } from '../../core/layout.js';
import { choice, integer, parseOptions, parseParameter, type ValuesOf } from '../../core/parameters.js';
import { checkPixelCount, PIXEL_FORMATS, type PixelFormat } from '../../core/pixels.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { rgbaOf } from '../../graph/types.js';
import { gather, inOrder } from '../../kernels/geometry/gather/gather.js';
import { LARGEST_SIDE } from '../../operations/geometry/sides.js';
import { gradient } from '../../operations/painting/index.js';
import type { Session } from '../../runtime/session.js';

export interface FromColorOptions<Format extends PixelFormat = PixelFormat> {
  width: number;
  height: number;
  /** By default `u8`. */
  format?: Format;
  /** The space that the CSS colours are taken to; by default `srgb`. */
  colorSpace?: ColorSpace;
}

export interface FromGradientOptions<Format extends PixelFormat = PixelFormat> extends FromColorOptions<Format> {
  /** Its start and its end, in shares of the width and the height. By default it runs from the top to the bottom. */
  linear?: readonly [x0: number, y0: number, x1: number, y1: number];
  /** The ellipse on which it ends, in the same shares. It starts in the middle of that. */
  radial?: readonly [centerX: number, centerY: number, radiusX: number, radiusY: number];
}

const OPTIONS = {
  width: integer(1, LARGEST_SIDE),
  height: integer(1, LARGEST_SIDE),
  format: choice(PIXEL_FORMATS).default('u8'),
  colorSpace: choice(COLOR_SPACES).default('srgb'),
};

function spread(session: Session, name: string, css: Color, settings: ValuesOf<typeof OPTIONS>): ImageNode {
  const { width, height, format, colorSpace } = settings;
  checkPixelCount(name, width, height, session.settings.maxPixels);
  const facts = { opaque: css[3] === 1, gray: isGray(css), colorSpace };
  const type = {
    ...rgbaOf({ width: 1, height: 1 }, format, facts),
    channels: facts.opaque && facts.gray ? 1 : 4,
  } as const;
  const values = colorIn(css, SPACES[colorSpace]).slice(0, type.channels);
  const levels = values.map((it) => (format === 'f32' ? it : Math.round(it * FULL_SCALE[format])));
  const pixel = sourceNode(type, SAMPLE_ARRAYS[format].from(levels));
  return gather(pixel, { name, across: inOrder(width), down: inOrder(height) });
}

export function nodeOfColor(session: Session, text: unknown, options: unknown): ImageNode {
  const css = parseParameter('fromColor', 'the colour', color(), text);
  return spread(session, 'fromColor', css, parseOptions('fromColor', OPTIONS, options));
}

export function nodeOfGradient(session: Session, givenStops: unknown, options: unknown): ImageNode {
  const { stops, ...placement } = gradient.parameters;
  const values = {
    stops: parseParameter('fromGradient', 'stops', stops, givenStops),
    ...parseOptions('fromGradient', { ...OPTIONS, ...placement }, options),
  };
  const blank = spread(session, 'fromGradient', [0, 0, 0, 1], values);
  gradient.check?.(blank, values);
  return gradient.lower(blank, values);
}
