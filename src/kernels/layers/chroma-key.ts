import type { HueWedge, Keying } from '../../core/abi.js';
import { dot } from '../../core/matrix.js';
import type { StructValue } from '../../core/structs.js';
import type { ImageNode } from '../../graph/nodes.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import chromaKeyWgsl from './chroma-key.wgsl';

/** Below this brightness, a colour's cast is mostly noise. */
const DARKEST = 0.25;
const STEEPEST = 1e4;

type Wedge = StructValue<typeof HueWedge>;

const key = definePointwise<{ keying: StructValue<typeof Keying>; keyWedge: Wedge; spillWedge: Wedge }>({
  name: 'chromaKey',
  wgsl: chromaKeyWgsl,
  byColorAlone: true,
  cost: 10,
});

/** `rgb` must not be a grey. */
export function keyOut(
  image: ImageNode,
  rgb: readonly number[],
  { tolerance, softness, spill }: Record<'tolerance' | 'softness' | 'spill', number>,
): ImageNode {
  const [least, most] = [Math.min(...rgb), Math.max(...rgb)];
  const hue = rgb.map((it) => (it - least) / (most - least));
  // Spill is taken off along the nearest primary or secondary, so that a bluish green leaves no yellowish green behind.
  const pure = hue.map(Math.round);
  const gain = Math.max(most, DARKEST) / (most - least);
  const steepness = Math.min(1 / softness, STEEPEST);
  const keying = { spill: pure.map((it) => spill * it), gain, darkest: DARKEST, tolerance, steepness };
  return key(image, { keying, keyWedge: wedgeOf(hue), spillWedge: wedgeOf(pure) });
}

/** A hue's channels reach from 0 to 1. Its own excess is 1, and that of hues 60° away is 0. */
function wedgeOf(hue: readonly number[]): Wedge {
  const cast = hue.map((it) => it - dot(hue, [1, 1, 1]) / 3);
  const along = cast.map((it) => it / dot(cast, cast));
  return { along, across: along.map((_, i) => (along[(i + 1) % 3] - along[(i + 2) % 3]) / 3) };
}
