// How a gradient is placed, whether it is an image or a mask.
import { invalidParameter, type ValuesOf, vector } from '../core/parameters.js';

/** No gradient is narrower than this share, which floats could not follow. */
export const NARROWEST = 1e-4;

/** A gradient may start well outside the picture. */
const shares = (doc: string) => vector(4, -100, 100, doc).in('%').optional();

export const GRADIENTS = {
  linear: shares('x and y where it is full, then where it ends, in shares of the width and height.'),
  radial: shares("An ellipse's centre and its two radii, in the same shares."),
};

export function checkGradients(owner: string, { linear, radial }: ValuesOf<typeof GRADIENTS>): void {
  if (linear && Math.hypot(linear[2] - linear[0], linear[3] - linear[1]) < NARROWEST) {
    throw invalidParameter(owner, 'linear', 'two different points', linear);
  }
  if (radial && Math.min(radial[2], radial[3]) < NARROWEST) {
    throw invalidParameter(owner, 'radial', 'a centre and two radii over 0', radial);
  }
}
