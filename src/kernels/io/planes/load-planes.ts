// Planes become an image by a step over the luma plane, which reads the chroma beside it. So the conversion fuses with
// the steps after it, and runs in tiles, like any other.
import type { AffineRows, PlaneSampling } from '../../../core/abi.js';
import { FULL_SCALE } from '../../../core/layout.js';
import type { StructValue } from '../../../core/structs.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { chromaRound, samplingOf, type YuvCoding } from './layouts.js';
import loadPlanesWgsl from './load-planes.wgsl';
import { asStruct, rowsFromLevels } from './matrices.js';

const load = definePointwise<{
  blue: Input<ImageType>;
  red: Input<ImageType>;
  sampling: StructValue<typeof PlaneSampling>;
  rows: StructValue<typeof AffineRows>;
  colorSpace: ImageType['colorSpace'];
  isYCbCr: boolean;
}>({
  name: 'from planes',
  wgsl: loadPlanesWgsl,
  isolated: true,
  keepsAlpha: true,
  cost: 6,
  cpu: wasm.loadPlanes,
  cpuFromPlane: ({ isYCbCr }) => (isYCbCr ? wasm.loadPlanesBytes : undefined),
  result: (_, { colorSpace }) => ({ colorSpace }),
});

/** The image is `u8`, or `u16` for planes of more than 8 bits. */
export function loadPlanes(
  [luma, ...chroma]: readonly ImageNode[],
  coding: YuvCoding,
  colorSpace: ImageType['colorSpace'],
): ImageNode {
  const [blue, red] = [chroma[0], chroma[chroma.length - 1]].map(
    (plane) => new Input<ImageType>(plane, { needs: (region) => chromaRound(region, coding), accepts: [1] }),
  );
  // Luma comes in 0..1, and chroma in sixteenths of a level.
  const rows = rowsFromLevels(coding, [FULL_SCALE[luma.type.format] / 2 ** (coding.lowBits ?? 0), 1 / 16, 1 / 16]);
  const sampling = samplingOf(luma.type, coding);
  return load(luma, { blue, red, sampling, rows: asStruct(rows), colorSpace, isYCbCr: coding.weights !== undefined });
}
