import type { MatchGrid } from '../../../core/abi.js';
import type { Size } from '../../../core/region.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { transformCost } from '../../array/fft/sweeps.js';

/** One search for a template, and how it is cut up. A band is a row of blocks. */
export interface Matching {
  readonly source: Input<ImageType>;
  readonly pattern: Input<ImageType>;
  /** The template's. */
  readonly moments: Input;
  readonly grid: Record<keyof typeof MatchGrid, readonly number[]>;
  readonly scores: Size;
  readonly pairsAcross: number;
  readonly bands: number;
  /** Of the transforms, in multiply-adds. */
  readonly work: number;
}

/** The longest column that a GPU transforms in one sweep. A square of it also still fits a core's cache. */
const USUAL_SIDE = 512;

export function matchingOf(source: Input<ImageType>, pattern: Input<ImageType>, moments: Input): Matching {
  const [imageSize, templateSize] = [source, pattern].map(({ node: { type } }) => [type.width, type.height]);
  const [width, height] = imageSize.map((side, axis) => side - templateSize[axis] + 1);
  const blockSize = [blockSide(width, templateSize[0], 2), blockSide(height, templateSize[1], 1)];
  const step = blockSize.map((side, axis) => side - templateSize[axis] + 1);
  const [pairsAcross, bands] = [Math.ceil(width / step[0] / 2), Math.ceil(height / step[1])];
  const floats = 2 * pairsAcross * bands * blockSize[0] * blockSize[1];
  const work = 2 * floats * (transformCost(blockSize[0]) + transformCost(blockSize[1]));
  const grid = { imageSize, templateSize, blockSize, step };
  return { source, pattern, moments, grid, scores: { width, height }, pairsAcross, bands, work };
}

/** The side that covers `places` for the least work, where blocks go `together`. Each side has shaders of its own. */
function blockSide(places: number, template: number, together: number): number {
  const sides = [];
  for (let side = 16; side <= Math.max(USUAL_SIDE, 4 * template); side *= 2) {
    sides.push(...(side > USUAL_SIDE ? [0.75 * side, side] : [side]));
  }
  const workOf = (side: number): number =>
    Math.ceil(places / (side - template + 1) / together) * side * transformCost(side * USUAL_SIDE);
  return sides.filter((side) => side >= template).reduce((best, side) => (workOf(side) < workOf(best) ? side : best));
}
