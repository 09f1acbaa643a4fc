import type { ColorTable, TableGrid } from '../../formats/cube.js';
import { SPAN_PIXELS } from '../../graph/cpu-pass.js';
import { type BufferNode, type ImageNode, Input, pointwiseNode, sourceNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { constants } from '../../wgsl/shader.js';
import channelsWgsl from '../shared/channels.wgsl';
import lutWgsl from './lut.wgsl';

/** A colour table as a node, so that a backend keeps its copy from one request to the next. */
export interface Lookup extends Omit<ColorTable, 'entries'> {
  readonly entries: BufferNode;
  readonly keepsGray: boolean;
}

export function lookupOf(table: ColorTable): Lookup {
  const { entries, curves, cube } = table;
  // A grey reads each channel's curve at the same place, and only the diagonal of the cube.
  const isNeutral = (grid: TableGrid | undefined, stride: (size: number) => number): boolean =>
    !grid ||
    (areEqual(grid.low) &&
      areEqual(grid.high) &&
      Array.from({ length: grid.size }, (_, i) => 4 * (grid.start + i * stride(grid.size))).every((at) =>
        areEqual(entries.subarray(at, at + 3)),
      ));
  const keepsGray = isNeutral(curves, () => 1) && isNeutral(cube, (size) => 1 + size + size * size);
  return { curves, cube, entries: sourceNode(bufferOf(entries.byteLength), entries), keepsGray };
}

function areEqual(values: ArrayLike<number>): boolean {
  return values[0] === values[1] && values[1] === values[2];
}

/** Takes each colour through the curves and then the cube, and moves it `amount` of the way to what they give. */
export function applyLookup(image: ImageNode, name: string, lookup: Lookup, amount: number): ImageNode {
  const entries = new Input(lookup.entries);
  const [curves, cube] = [lookup.curves, lookup.cube].map(uniformOf);
  const settings = constants({ HAS_CURVES: curves.last > 0, HAS_CUBE: cube.last > 0 });
  return pointwiseNode(
    image,
    {
      name,
      wgsl: [settings, channelsWgsl, lutWgsl].join('\n'),
      bindings: { entries, curves, cube, amount },
      inputs: [entries],
      perChannel: !lookup.cube,
      cost: 24,
      cpu(tile) {
        const grids = [curves, cube].map((grid) => tile.read(Float32Array.from(Object.values(grid).flat())));
        return { entry: 'lookUp', args: [tile.input(entries), ...grids, amount, tile.scratch(16 * SPAN_PIXELS)] };
      },
    },
    { gray: image.type.gray && lookup.keepsGray },
  );
}

const NO_GRID: TableGrid = { size: 1, start: 0, low: [0, 0, 0], high: [1, 1, 1] };

/** In the order of the class in lut.as.ts. */
function uniformOf({ size, start, low, high }: TableGrid = NO_GRID) {
  return { low, last: size - 1, scale: low.map((least, channel) => (size - 1) / (high[channel] - least)), start };
}
