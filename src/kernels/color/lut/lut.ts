import type { TableGrid } from '../../../core/abi.js';
import type { StructValue } from '../../../core/structs.js';
import type { ColorTable, TablePart } from '../../../formats/cube.js';
import * as wasm from '../../../generated/entries.js';
import { NULL_ADDRESS } from '../../../graph/cpu-pass.js';
import { type BufferNode, type ImageNode, sourceNode } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import type { WgslModule } from '../../../wgsl/module.js';
import cubeAloneWgsl from './cube-alone.wgsl';
import curvesAloneWgsl from './curves-alone.wgsl';
import curvesAndCubeWgsl from './curves-and-cube.wgsl';

interface PreparedPart {
  /** A node, so that a backend keeps its copy from one request to the next. */
  readonly entries: BufferNode;
  readonly grid: StructValue<typeof TableGrid>;
  readonly keepsGray: boolean;
}

/** A colour table, laid out for the kernels. */
export interface Lookup {
  readonly curves?: PreparedPart;
  readonly cube?: PreparedPart;
}

export function lookupOf({ curves, cube }: ColorTable): Lookup {
  return {
    curves: curves && prepared(curves, segmentsOf(curves), 1),
    cube: cube && prepared(cube, paddedRows(cube), 1 + cube.size + cube.size ** 2),
  };
}

/** A grey reads only every `grayStride`th row: for a cube, its diagonal. */
function prepared({ size, low, high, rows }: TablePart, entries: Float32Array, grayStride: number): PreparedPart {
  const areEqual = (values: ArrayLike<number>, at = 0): boolean =>
    values[at] === values[at + 1] && values[at] === values[at + 2];
  let keepsGray = areEqual(low) && areEqual(high);
  for (let i = 0; i < size; i++) keepsGray &&= areEqual(rows, 3 * i * grayStride);
  const scale = low.map((least, channel) => (size - 1) / (high[channel] - least));
  return {
    entries: sourceNode(bufferOf(entries.byteLength), entries),
    grid: { low, last: size - 1, scale },
    keepsGray,
  };
}

/** Channel after channel, both ends of each segment side by side: scattered loads are what a lookup costs. */
function segmentsOf({ size, rows }: TablePart): Float32Array {
  const segments = new Float32Array(6 * (size - 1));
  for (let channel = 0, at = 0; channel < 3; channel++) {
    for (let row = 0; row < size - 1; row++) {
      segments[at++] = rows[3 * row + channel];
      segments[at++] = rows[3 * row + 3 + channel];
    }
  }
  return segments;
}

function paddedRows({ rows }: TablePart): Float32Array {
  const padded = new Float32Array((rows.length / 3) * 4);
  for (let i = 0; i < rows.length; i++) padded[i + Math.floor(i / 3)] = rows[i];
  return padded;
}

const NO_GRID = { low: [0, 0, 0], last: 0, scale: [0, 0, 0] };

/** A table may lack either part. */
interface LookupValues {
  segments: BufferNode | undefined;
  curves: PreparedPart['grid'];
  corners: BufferNode | undefined;
  cube: PreparedPart['grid'];
  amounts: readonly number[];
  keepsGray: boolean;
}

function defineLookup(wgsl: WgslModule, perChannel: boolean) {
  return definePointwise<LookupValues>({
    name: 'lut',
    wgsl,
    keepsAlpha: true,
    byColorAlone: true,
    perChannel,
    cost: 24,
    result: ({ gray }, { keepsGray }) => ({ gray: gray && keepsGray }),
    cpu: ({ segments = NULL_ADDRESS, corners = NULL_ADDRESS, curves, cube, amounts }, tile) =>
      wasm.lookUp({ segments, curves, corners, cube, amounts: tile.read(Float32Array.from(amounts)) }),
  });
}

const curvesAlone = defineLookup(curvesAloneWgsl, true);
const cubeAlone = defineLookup(cubeAloneWgsl, false);
const curvesAndCube = defineLookup(curvesAndCubeWgsl, false);

/** Takes each colour through the curves and then the cube, and moves each channel its amount of the way there. */
export function applyLookup(image: ImageNode, name: string, lookup: Lookup, amounts: readonly number[]): ImageNode {
  const { curves, cube } = lookup;
  const keepsGray = new Set(amounts).size === 1 && [curves, cube].every((part) => part?.keepsGray ?? true);
  const grids = { curves: curves?.grid ?? NO_GRID, cube: cube?.grid ?? NO_GRID };
  const step = !cube ? curvesAlone : curves ? curvesAndCube : cubeAlone;
  return step(image, { ...grids, segments: curves?.entries, corners: cube?.entries, amounts, keepsGray }, name);
}
