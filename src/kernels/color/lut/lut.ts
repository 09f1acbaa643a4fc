import type { ColorTable, TablePart } from '../../../formats/cube.js';
import { type CpuTile, SPAN_PIXELS } from '../../../graph/cpu-pass.js';
import { type BufferNode, type ImageNode, Input, pointwiseNode, sourceNode } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import channelsWgsl from '../../../kernel-kit/color/channels.wgsl';
import lutWgsl from './lut.wgsl';
import throughCubeWgsl from './through-cube.wgsl';
import throughCurvesWgsl from './through-curves.wgsl';

interface PreparedPart {
  /** A node, so that a backend keeps its copy from one request to the next. */
  readonly entries: BufferNode;
  /** In the order of the class in lut.as.ts. */
  readonly grid: { readonly low: readonly number[]; readonly last: number; readonly scale: readonly number[] };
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

/** Takes each colour through the curves and then the cube, and moves each channel its amount of the way there. */
export function applyLookup(
  image: ImageNode,
  name: string,
  { curves, cube }: Lookup,
  amounts: readonly number[],
): ImageNode {
  const [segments, corners] = [curves, cube].map((part) => part && new Input(part.entries));
  const wgsl = [
    curves ? throughCurvesWgsl : unchanged('throughCurves'),
    cube ? `${channelsWgsl}\n${throughCubeWgsl}` : unchanged('throughCube'),
    lutWgsl,
  ];
  const addresses = (tile: CpuTile, entries?: Input, part?: PreparedPart): number[] =>
    entries && part ? [tile.input(entries), tile.read(Float32Array.from(Object.values(part.grid).flat()))] : [0, 0];
  return pointwiseNode(
    image,
    {
      name,
      wgsl: wgsl.join('\n'),
      bindings: {
        amounts,
        ...(segments && curves && { segments, curves: curves.grid }),
        ...(corners && cube && { corners, cube: cube.grid }),
      },
      inputs: [segments, corners].filter((input) => input !== undefined),
      keepsAlpha: true,
      perChannel: !cube,
      cost: 24,
      cpu: (tile) => ({
        entry: 'lookUp',
        args: [
          ...addresses(tile, segments, curves),
          ...addresses(tile, corners, cube),
          tile.read(Float32Array.from(amounts)),
          tile.scratch(16 * SPAN_PIXELS),
        ],
      }),
    },
    {
      gray: image.type.gray && new Set(amounts).size === 1 && [curves, cube].every((part) => part?.keepsGray ?? true),
    },
  );
}

function unchanged(name: string): string {
  return `fn ${name}(color: vec3f) -> vec3f { return color; }`;
}
