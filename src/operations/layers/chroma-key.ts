import { type Color, color } from '../../core/color.js';
import { colorIn } from '../../core/color-spaces.js';
import { invalidParameter, number } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import { colorimetryOf } from '../../graph/types.js';
import { keyOut } from '../../kernels/layers/chroma-key.js';
import { defineOperation } from '../operation.js';

/** Between a key's greatest channel and its least. */
const LEAST_CHROMA = 0.02;

export const chromaKey = defineOperation({
  summary: 'Makes a green or blue screen transparent, and takes its cast off what is left.',
  details:
    "A colour's excess is how much of the key's hue it has: for pure green, `max(0, G − max(R, B))`. Other keys turn " +
    'that about the grey axis. With s the excess over `max(R, G, B, 0.25)`, alpha is multiplied by ' +
    "`smoothstep(tolerance, tolerance + softness, 1 − s / the key's s)`. The colour loses spill × its excess of " +
    'the primary or secondary that is nearest to the key.',
  parameters: {
    color: color("The screen's. Its hue and its saturation count, and its brightness hardly does.").default('lime'),
    tolerance: number(0, 1, 'How unlike the key a colour may be and still vanish. A grey is 1.').in('%').default(0.6),
    softness: number(0, 1, 'How much more unlike it must be to stay solid.').in('%').default(0.2),
    spill: number(0, 1, "How much of the screen's cast is removed.").in('%').default(1),
  },
  bare: 'color',
  example: { color: '#5b8fd0', tolerance: 0.5, softness: 0.4, spill: 0 },
  onDemand: true,
  check(image, { color }) {
    const rgb = keyIn(image, color);
    if (Math.max(...rgb) - Math.min(...rgb) >= LEAST_CHROMA) return;
    const levels = color.slice(0, 3).map((it) => Math.round(255 * it));
    throw invalidParameter(
      'chromaKey',
      'color',
      'a colour with a hue (inRange finds greys)',
      `rgb(${levels.join(' ')})`,
    );
  },
  lower: (image, { color, ...settings }) => keyOut(image, keyIn(image, color), settings),
});

function keyIn({ type }: ImageNode, color: Color): number[] {
  return colorIn(color, colorimetryOf(type)).slice(0, 3);
}
