import { CURVES } from '../../../core/abi.js';
import { type Colorimetry, type ColorSpace, isHdr, primariesChange, SPACES } from '../../../core/color-spaces.js';
import type { Matrix } from '../../../core/matrix.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf, type ImageType } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import transformLightWgsl from './transform-light.wgsl';

/** Takes colours to light by the curve of `from`, through a matrix, and back by the curve of `to`. */
interface LightTransform {
  readonly from: Colorimetry;
  readonly to: Colorimetry;
  readonly matrix?: Matrix;
  readonly mapsTones?: boolean;
  /** What changes in the image's type. Greys stay grey unless it says otherwise. */
  readonly result?: Partial<Pick<ImageType, 'gray' | 'colorSpace'>>;
}

const step = definePointwise<
  Record<'fromCurve' | 'fromGamma' | 'toCurve' | 'toGamma', number> & {
    rows: number[];
    mapsTones: boolean;
    result: object;
  }
>({
  name: 'convert',
  wgsl: transformLightWgsl,
  cpu: (values, tile) => wasm.transformLight({ ...values, rows: tile.read(Float32Array.from(values.rows)) }),
  keepsAlpha: true,
  keepsGray: true,
  byColorAlone: true,
  cost: 64,
  result: (_, { result }) => result,
});

export function transformLight(image: ImageNode, transform: LightTransform, name?: string): ImageNode {
  const { from, to, matrix = SPACES.srgb.primaries, mapsTones = false, result = {} } = transform;
  const [fromCurve, toCurve] = [from, to].map(({ curve }) => CURVES.indexOf(curve));
  const rows = matrix.flatMap((row) => [...row, 0]);
  return step(
    image,
    { fromCurve, fromGamma: from.gamma ?? 1, rows, mapsTones, toCurve, toGamma: to.gamma ?? 1, result },
    name,
  );
}

/** The same colours in another space. `from` is for a file whose values are in none that has a name. */
export function convertColors(image: ImageNode, colorSpace: ColorSpace, from = colorimetryOf(image.type)): ImageNode {
  const to = SPACES[colorSpace];
  if (from === to) return image;
  // A matrix changes no grey, but its rounding could tint one.
  const matrix = image.type.gray ? undefined : primariesChange(from, to);
  return transformLight(image, { from, to, matrix, mapsTones: isHdr(from) && !isHdr(to), result: { colorSpace } });
}
