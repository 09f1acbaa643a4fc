import { BORDERS, type Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import type { Region, Size } from '../../../core/region.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { foldRange } from '../../../kernel-kit/image/fold-range.js';
import {
  filteredType,
  imageInput,
  imageOutput,
  pixelsWgsl,
  threadPerQuad,
  type Weighting,
  weighting,
} from '../../../kernel-kit/image/image.js';
import { type WorkgroupShape, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { boundsOf, FURTHEST, type Homography, mappingUniform } from './homography.js';
import positionWgsl from './position.wgsl';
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

const warpShader = defineShader(
  'warp',
  (warp: { format: PixelFormat; border: Border; taps: number; alpha: Weighting }) => [
    workgroup(SQUARE),
    constants({ TAPS: warp.taps, FURTHEST }),
    pixelsWgsl,
    weighting(warp.alpha),
    imageInput('source', warp.format, warp.border),
    imageOutput('result', warp.format),
    positionWgsl,
    warpWgsl,
  ],
);

/** Samples the image where `toSource` puts each pixel of the result. */
export function warpImage(
  image: ImageNode,
  toSource: Homography,
  { name, width, height, filter, border }: Warping,
): ImageNode {
  const type = { ...filteredType(image.type, border), width, height };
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
  const source = new Input(image, needs, border === 'wrap' ? border : undefined);
  return tileNode(type, {
    name,
    inputs: [source],
    cost: 24 + 8 * taps * taps,
    gpu(pass) {
      const { result } = pass;
      const alpha = { opaque: type.opaque, premultiplies: !image.type.opaque, unpremultiplies: true };
      const bindings = { source, result, pictureSize: picture, mapping: mappingUniform(homography) };
      pass.dispatch(warpShader({ format: type.format, border, taps, alpha }), threadPerQuad(result.region), bindings);
    },
    cpu(tile) {
      const sampling = tile.read(Int32Array.of(...picture, BORDERS.indexOf(border), taps));
      const mapping = tile.read(Float64Array.of(...homography.flat(), FURTHEST));
      tile.call('warp', tile.output, tile.input(source), sampling, mapping);
    },
  });
}
