// An image becomes planes in one pass, which also does the last run of steps. Its tiles are cut on the chroma plane,
// so that none parts the pixels of a chroma sample.
import { PLANE_WEIGHT_BITS } from '../../../core/abi.js';
import { FULL_SCALE, isBounded } from '../../../core/layout.js';
import type { Matrix } from '../../../core/matrix.js';
import type { Region } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import type { TileKernel } from '../../../graph/kernel.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { LastRun } from '../../../kernel-kit/fusion/last-run.js';
import { wholeWeights } from '../../../kernel-kit/image/fixed-point.js';
import { threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import interleavedWgsl from './interleaved-chroma.wgsl';
import { pixelsUnder, planeTypes, samplingOf, type YuvCoding } from './layouts.js';
import { asStruct, rowsToLevels } from './matrices.js';
import planarWgsl from './planar-chroma.wgsl';
import storePlanesWgsl from './store-planes.wgsl';

/** The planes of an image, luma first. Alpha is ignored. */
export function storePlanes(image: ImageNode, coding: YuvCoding): ImageNode[] {
  const { type } = image;
  const { shiftX, shiftY, isInterleaved } = coding;
  const [lumaType, ...chromaTypes] = planeTypes(type, coding);
  const outputs = [chromaTypes[0], ...chromaTypes.slice(1), lumaType] as const;
  const under = (chroma: Region): Region => pixelsUnder(chroma, type, coding);
  // A sample is filtered with the pixel to its left. A whole quad is taken, so that the others stay in line.
  const run = new LastRun(image, outputs.length, (chroma) => {
    const pixels = under(chroma);
    const margin = Math.min(4 * shiftX, pixels.x);
    return { ...pixels, x: pixels.x - margin, width: pixels.width + margin };
  });
  const rows = rowsToLevels(coding);
  const sampling = samplingOf(type, coding);
  const quads = isInterleaved ? 1 : 1 << shiftX;

  const kernel: TileKernel = {
    kind: 'tile',
    name: run.nameWith('to planes'),
    inputs: run.inputs,
    outputs,
    regionOf: (output, chroma) => (output < chromaTypes.length ? chroma : under(chroma)),
    cost: (run.cost + 4) * (quads << shiftY),
    prepareCpu: run.prepareCpu,
    gpu(pass) {
      const [blue, red] = pass.outputs;
      const shader = {
        label: 'to planes',
        modules: [storePlanesWgsl, isInterleaved ? interleavedWgsl : planarWgsl, run.wgsl],
        userModules: run.userModules,
        workgroup: IMAGE_TILE,
        constants: {
          ...{ QUADS: quads, ROWS: 1 << shiftY, SHIFT_X: shiftX },
          TOP_LEVEL: isBounded(type.format) ? FULL_SCALE[type.format] : 0,
        },
      };
      const planes = { luma: pass.outputs[chromaTypes.length], blue, ...(!isInterleaved && { red }) };
      const bindings = { ...run.bindings, ...planes, sampling, rows: asStruct(rows) };
      pass.dispatch(shader, threadPerQuad(pass.result.region), bindings);
    },
    cpu(tile) {
      const [blue, red, luma] = [0, chromaTypes.length - 1, chromaTypes.length].map((i) => tile.results[i]);
      const planes = { luma, blue, red, source: run.onCpu(tile), sampling };
      tile.call(
        type.format === 'u8' && coding.bits === 8
          ? wasm.storePlanesBytes({ ...planes, rows: tile.read(wholeRows(rows)) })
          : wasm.storePlanes({ ...planes, rows: asStruct(rows) }),
      );
    },
  };
  const nodes = outputs.map((type, index): ImageNode => ({ kind: 'result', type, kernel, index }));
  return [nodes[nodes.length - 1], ...nodes.slice(0, -1)];
}

/** See `storePlanesBytes` for the layout. The offsets have the half that rounds the results. */
function wholeRows(rows: Matrix): Int32Array {
  const one = 2 ** PLANE_WEIGHT_BITS;
  return Int32Array.from(
    rows.flatMap(([red, green, blue, offset], plane) => [
      ...new Int32Array(wholeWeights([red, blue, green], one / 255).buffer),
      (offset + 0.5) * one * (plane > 0 ? 8 : 1),
    ]),
  );
}
