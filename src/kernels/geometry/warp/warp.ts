import { BORDERS } from '../../../core/abi.js';
import type { Border } from '../../../core/border.js';
import type { Region, Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { foldRange } from '../../../kernel-kit/image/fold-range.js';
import { dispatchQuads, filteredFacts, sourceBorder, weighting } from '../../../kernel-kit/image/image.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import { boundsOf, FURTHEST, type Homography, mappingUniform } from './homography.js';
import warpWgsl from './warp.wgsl';

/** How many pixels each filter reads along an axis. */
const TAPS = { bilinear: 2, bicubic: 4, nearest: 1 };
export const WARP_FILTERS = Object.keys(TAPS) as (keyof typeof TAPS)[];

export interface Warping extends Size {
  readonly name: string;
  readonly filter: keyof typeof TAPS;
  readonly border: Border;
}

/** A square of 32 pixels, whose source is as compact at any angle. */
const SQUARE: WorkgroupShape = [8, 32];
/** The widest filter's reach, and a pixel for rounding. */
const MARGIN = 3;
/** The nearest pixel is the floor of the position plus a half. A little more settles exact halves upwards. */
const NEAREST_SHIFT = 0.5 + 2 ** -20;

/** Samples the image where `toSource` puts each pixel of the result. */
export function warpImage(
  image: ImageNode,
  toSource: Homography,
  { name, width, height, filter, border }: Warping,
): ImageNode {
  const picture = [image.type.width, image.type.height];
  const taps = TAPS[filter];
  const shift = filter === 'nearest' ? NEAREST_SHIFT : 0;
  const homography = toSource.map((row, i) => (i < 2 ? row.map((entry, j) => entry + shift * toSource[2][j]) : row));
  const needs = (region: Region): Region => {
    const [[x, width], [y, height]] = boundsOf(homography, region).map(([least, most], axis) =>
      foldRange(Math.floor(least) - MARGIN, Math.floor(most) + MARGIN, picture[axis], border),
    );
    return { x, y, width, height };
  };
  const source = new Input(image, { needs, border: border === 'wrap' ? border : undefined });
  const type = { ...source.node.type, ...filteredFacts(image.type, border), width, height };
  return tileNode(type, {
    name,
    inputs: [source],
    cost: 24 + 8 * taps * taps,
    gpu(pass) {
      const alpha = weighting({ opaque: type.opaque, premultiplies: !image.type.opaque });
      const constants = { TAPS: taps, FURTHEST, ...alpha, ...sourceBorder(border) };
      const bindings = { source, pictureSize: picture, mapping: mappingUniform(homography) };
      dispatchQuads(pass, { label: 'warp', modules: [warpWgsl], workgroup: SQUARE, constants }, bindings);
    },
    cpu(tile) {
      const [[xPerColumn, xPerRow, x], [yPerColumn, yPerRow, y], [wPerColumn, wPerRow, w]] = homography;
      const mapping = { xPerColumn, xPerRow, x, yPerColumn, yPerRow, y, wPerColumn, wPerRow, w, furthest: FURTHEST };
      const sampling = { width: picture[0], height: picture[1], border: BORDERS.indexOf(border), taps };
      tile.call(wasm.warp({ result: tile.result, source: tile.view(source), sampling, mapping }));
    },
  });
}
