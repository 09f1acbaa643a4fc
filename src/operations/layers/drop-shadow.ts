import { color } from '../../core/color.js';
import { colorIn } from '../../core/color-spaces.js';
import { number } from '../../core/parameters.js';
import { boundsOf, grow, type Region, type Size, wholeOf } from '../../core/region.js';
import { colorimetryOf } from '../../graph/types.js';
import { CHANNEL_NAMES, takeChannel } from '../../kernels/arithmetic/channels/channels.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { gather, inOrder } from '../../kernels/geometry/gather/gather.js';
import { compositeLayer } from '../../kernels/layers/composite.js';
import { tintShadow } from '../../kernels/layers/shadow.js';
import { gaussianBlur, LARGEST_SIGMA, reachOf, SIGMA_REGIMES } from '../filter/gaussian-blur.js';
import { checkSides, LARGEST_SIDE } from '../geometry/sides.js';
import { type Length, length } from '../length.js';
import { defineOperation } from '../operation.js';

/** In pixels, from the image's top left corner. */
interface Shadow {
  readonly x: number;
  readonly y: number;
  readonly sigma: number;
  /** Holds the image and all of its shadow. */
  readonly canvas: Region;
}

function shadowOf(image: Size, lengths: Record<'x' | 'y' | 'blur', Length>): Shadow {
  const [x, y] = [Math.round(lengths.x(image)), Math.round(lengths.y(image))];
  const sigma = Math.min(lengths.blur(image), LARGEST_SIGMA);
  const whole = wholeOf(image);
  return { x, y, sigma, canvas: boundsOf([whole, grow({ ...whole, x, y }, reachOf(sigma))]) };
}

export const dropShadow = defineOperation({
  summary: 'Lays the image over its own shadow, on a transparent canvas that grows to hold both.',
  details: [
    "As CSS's `drop-shadow()`: the shadow is `color`, with its alpha multiplied by `opacity` and by the image's alpha,",
    'moved by whole pixels and taken through `gaussianBlur`. The canvas gains `ceil(3 × blur) − x` pixels on the left and',
    '`ceil(3 × blur) + x` on the right, where those are over 0, and likewise above and below.',
  ].join(' '),
  parameters: {
    blur: length(0, LARGEST_SIGMA, "The blur's standard deviation, which stops at 1000 pixels.").default('2%'),
    x: length(-LARGEST_SIDE, LARGEST_SIDE, 'How far right the shadow falls.').default(0),
    y: length(-LARGEST_SIDE, LARGEST_SIDE, 'How far down it falls.').default('2%'),
    color: color('Its colour.').default('black'),
    opacity: number(0, 1, "Multiplies the colour's alpha.").in('%').default(0.5),
  },
  bare: 'blur',
  example: { blur: 5, x: 6, y: 8, opacity: 0.7 },
  radius: { of: (values, type) => reachOf(shadowOf(type, values).sigma), limit: reachOf(LARGEST_SIGMA) },
  regimes: SIGMA_REGIMES.map((blur) => ({ blur })),
  onDemand: (type, values) => {
    const { width, height } = shadowOf(type, values).canvas;
    return { width, height };
  },
  check: ({ type }, values) => checkSides('dropShadow', shadowOf(type, values).canvas),
  lower(image, { color, opacity, ...lengths }) {
    const { x, y, sigma, canvas } = shadowOf(image.type, lengths);
    // Only alpha is blurred, as a grey, which is a quarter of the work.
    const outline = gather(takeChannel(image, { channel: CHANNEL_NAMES.indexOf('alpha') }), {
      name: 'dropShadow: pad',
      across: inOrder(canvas.width, canvas.x - x),
      down: inOrder(canvas.height, canvas.y - y),
      outside: [0, 0, 0, 1],
    });
    const { format } = image.type;
    // Under a faint pixel, a shadow that was rounded to 8 bits would shift the colour by several levels.
    const deep = format === 'u8' ? convertFormat(outline, 'u16') : outline;
    const blurred = gaussianBlur.lower(deep, { sigma, radius: undefined, border: 'clamp' });
    const [red, green, blue, alpha] = colorIn(color, colorimetryOf(image.type));
    const shadow = tintShadow(blurred, { tint: [red, green, blue, alpha * opacity], format });
    return compositeLayer(shadow, image, { mode: 'normal', opacity: 1, x: -canvas.x, y: -canvas.y });
  },
});
