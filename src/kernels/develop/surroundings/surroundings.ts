// How bright a pixel's surroundings are, counting only what is about as bright as the pixel: the unnormalised bilateral
// filter of Aubry and others (2014). What lies across an edge has no weight, so it leaves no halo.
//
// The sums lie in a bilateral grid, with cells across and down the picture and levels of brightness in each. It is made
// from a small copy, and has as many cells at any size, so a preview gets the same one. A step then reads four texels.

import { grow, type Region, type Size, scaleOutwards } from '../../../core/region.js';
import { ANY_CHANNELS, type ImageNode, Input } from '../../../graph/nodes.js';
import { type ImageType, rgbaOf } from '../../../graph/types.js';
import { defineImage } from '../../../kernel-kit/define-image.js';
import { smallCopy } from '../../geometry/resample/small-copy.js';
import blurGridWgsl from './blur-grid.wgsl';
import fillGridWgsl from './fill-grid.wgsl';

/** Along the longer side. */
const MOST_CELLS = 64;
/** The blur's deviation, as a share of that side. */
const SIGMA = 1.5 / MOST_CELLS;
/** How many cells away the blur reads. */
const REACH = 4;
/** In pixels of the small copy. */
const CELL_SIDE = 4;
/** A band lies between two levels, and is one texel with the sums of both. A cell's bands lie side by side. */
const BANDS = 8;

/** What the shaders expect. */
export const GRID = { REACH, CELL_SIDE, BANDS };

const fillGrid = defineImage<{ copy: Input<ImageType>; byDarkest: boolean }>({
  name: 'surroundings: count',
  wgsl: fillGridWgsl,
  constants: GRID,
  cost: 400,
});

const blurGrid = defineImage<{ bins: Input<ImageType>; cells: number[]; direction: number[]; falloff: number }>({
  name: 'surroundings: blur',
  wgsl: blurGridWgsl,
  constants: GRID,
  cost: 80,
});

/** The values that slice.wgsl needs. */
export interface BilateralGrid {
  readonly bins: Input<ImageType>;
  readonly cells: number[];
  readonly cellsPerPixel: readonly number[];
}

/** What counts as a colour's brightness. */
type Measure = 'luma' | 'darkest';

type Known = { readonly copy: ImageNode } & Partial<Record<Measure, BilateralGrid>>;

/** A slider changes none of this, and a live chain that meets the same nodes again still holds their values. */
const known = new WeakMap<ImageNode, Known>();

function knownOf(image: ImageNode): Known {
  const { width, height } = image.type;
  const longer = Math.max(width, height);
  const scale = Math.min(MOST_CELLS, Math.ceil(longer / CELL_SIDE)) / longer;
  const sideOf = (size: number): number => CELL_SIDE * Math.max(1, Math.round(size * scale));
  const found = known.get(image) ?? { copy: smallCopy(image, { width: sideOf(width), height: sideOf(height) }) };
  known.set(image, found);
  return found;
}

export function copyUnderGrid(image: ImageNode): ImageNode {
  return knownOf(image).copy;
}

export function surroundingsOf(image: ImageNode, measure: Measure): BilateralGrid {
  const found = knownOf(image);
  found[measure] ??= gridOver(image.type, found.copy, measure);
  return found[measure];
}

function gridOver({ width, height }: Size, copy: ImageNode, measure: Measure): BilateralGrid {
  const cells = [copy.type.width, copy.type.height].map((it) => it / CELL_SIDE);
  const type = rgbaOf({ width: BANDS * cells[0], height: cells[1] }, 'f32', { colorSpace: 'none' });
  const falloff = -0.5 / (SIGMA * Math.max(...cells)) ** 2;
  const blur = (grid: ImageNode, direction: number[]): ImageNode => {
    const needs = (region: Region): Region => grow(region, REACH * BANDS * direction[0], REACH * direction[1]);
    return blurGrid(type, { bins: new Input(grid, { needs }), cells, direction, falloff });
  };
  const underCells = new Input(copy, {
    needs: (region) => scaleOutwards(scaleOutwards(region, 1 / BANDS, 1), CELL_SIDE),
    accepts: ANY_CHANNELS,
  });
  const counts = fillGrid(type, { copy: underCells, byDarkest: measure === 'darkest' });
  const cellsPerPixel = [cells[0] / width, cells[1] / height] as const;
  // A cell to spare on each side covers the interpolation.
  const needs = (region: Region): Region => scaleOutwards(grow(scaleOutwards(region, ...cellsPerPixel), 1), BANDS, 1);
  return { bins: new Input(blur(blur(counts, [1, 0]), [0, 1]), { needs }), cells, cellsPerPixel };
}
