import type { Keying } from '../../core/abi.js';
import { dot } from '../../core/matrix.js';
import type { StructValue } from '../../core/structs.js';
import type { ImageNode } from '../../graph/nodes.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import chromaKeyWgsl from './chroma-key.wgsl';

/** Below this brightness, a colour's cast is mostly noise. */
const DARKEST = 0.25;
const STEEPEST = 1e4;

const key = definePointwise<{ keying: StructValue<typeof Keying> }>({
  name: 'chromaKey',
  wgsl: chromaKeyWgsl,
  byColorAlone: true,
  cost: 8,
});

/** `rgb` must not be a grey. */
export function keyOut(
  image: ImageNode,
  rgb: readonly number[],
  { tolerance, softness, spill }: Record<'tolerance' | 'softness' | 'spill', number>,
): ImageNode {
  const [least, most] = [Math.min(...rgb), Math.max(...rgb)];
  const hue = rgb.map((it) => (it - least) / (most - least));
  const cast = hue.map((it) => it - dot(hue, [1, 1, 1]) / 3);
  const along = cast.map((it) => it / dot(cast, cast));
  // At right angles to that and to grey, and so long that the excess ends 60° from the key's hue.
  const across = along.map((_, i) => (along[(i + 1) % 3] - along[(i + 2) % 3]) / 3);
  const gain = Math.max(most, DARKEST) / (most - least);
  const steepness = Math.min(1 / softness, STEEPEST);
  return key(image, { keying: { along, across, hue, gain, tolerance, steepness, spill, darkest: DARKEST } });
}
