import type { Border } from '../../../core/border.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { filteredFacts } from '../../../kernel-kit/image/image.js';
import { Axis, type Taps } from '../../geometry/resample/axis.js';
import { resample } from '../../geometry/resample/resample.js';
import { gaussianWeights } from './gaussian.js';
import unsharpWgsl from './unsharp.wgsl';

/** σ is from 2 to 4 cells of the small picture, so its blur reaches at most this far. */
const BLUR_REACH = 12;
/** Enlarging looks one cell past the edge. */
const MARGIN = BLUR_REACH + 1;

/**
 * A Gaussian whose cost does not grow with σ: shrink, blur the small picture, and enlarge it again. Both resamplings use
 * a quadratic B-spline, which hardly aliases and adds the same variance at every phase, so the blur between them can
 * leave exactly that much out. The small picture has a margin, in which the border is applied at full size.
 */
export function wideGaussian(image: ImageNode, sigma: number, border: Border, format = image.type.format): ImageNode {
  const cell = 2 ** Math.ceil(Math.log2(sigma / 4));
  const cellsIn = (size: number): number => Math.ceil(size / cell);
  const reach = Math.round((3 * sigma) / cell);
  const half = gaussianWeights(Math.sqrt((sigma / cell) ** 2 - 0.5), reach);
  const weights = [...half.slice(1).reverse(), ...half];

  const shrink = (size: number): Axis =>
    Axis.of(`spline down ${cell}`, size, cellsIn(size) + 2 * MARGIN, border, (i) =>
      splineTaps((i - MARGIN + 0.5) * cell - 0.5, cell),
    );
  const blur = (size: number): Axis =>
    Axis.of(`gaussian ${sigma}`, cellsIn(size) + 2 * MARGIN, cellsIn(size) + 2, 'clamp', (i) => ({
      start: i + BLUR_REACH - reach,
      weights,
    }));
  const enlarge = (size: number): Axis =>
    Axis.of(`spline up ${cell}`, cellsIn(size) + 2, size, 'clamp', (i) => splineTaps((i + 0.5) / cell + 0.5, 1));

  const { width, height } = image.type;
  const { opaque } = filteredFacts(image.type, border);
  const through = (input: ImageNode, name: string, axis: (size: number) => Axis): ImageNode =>
    resample(input, axis(width), axis(height), {
      name: `gaussianBlur: ${name}`,
      format: axis === enlarge ? format : 'f32',
      opaque,
      premultiplies: axis === shrink,
      unpremultiplies: axis === enlarge,
    });
  return through(through(through(image, 'shrink', shrink), 'blur', blur), 'enlarge', enlarge);
}

const unsharp = definePointwise<{ blurred: ImageNode; amount: number }>({
  name: 'sharpen',
  wgsl: unsharpWgsl,
  cpu: wasm.moveAway,
  isolated: true,
  keepsAlpha: true,
  keepsGray: true,
  cost: 8,
});

/** Moves each colour `amount` times its distance further from that blur. */
export function wideSharpen(image: ImageNode, sigma: number, amount: number, border: Border): ImageNode {
  // The amount would multiply the blur's rounding too.
  const blurred = wideGaussian(image, sigma, border, image.type.format === 'u8' ? 'u16' : 'f32');
  return unsharp(image, { blurred, amount });
}

/** A quadratic B-spline at `centre`, `scale` times its natural width. */
function splineTaps(centre: number, scale: number): Taps {
  const start = Math.ceil(centre - 1.5 * scale);
  const weights: number[] = [];
  for (let i = 0; i < 3 * scale; i++) {
    const distance = Math.abs(start + i - centre) / scale;
    weights.push((distance < 0.5 ? 0.75 - distance ** 2 : 0.5 * (1.5 - distance) ** 2) / scale);
  }
  return { start, weights };
}
