import type { Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { ArrayNodes } from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import { scanArray } from '../../array/scan/scan.js';
import { sortArray } from '../../array/sort/sort.js';
import { type ParticleNodes, particleInput, positionBytes, strideOf } from '../particles/layout.js';
import countWgsl from './count.wgsl';
import gatherWgsl from './gather.wgsl';

type Pair = readonly [x: number, y: number];

/** Square tiles over a picture, row by row. */
export type TileGrid = {
  /** The picture's, in pixels. */
  readonly size: Pair;
  /** A particle that is off the picture by no more than this share of it is put in the nearest tile. */
  readonly margin: Pair;
  readonly tileSize: number;
  readonly columns: number;
  readonly rows: number;
};

export function tileGrid({ width, height }: Size, tileSize: number, margin: Pair = [0, 0]): TileGrid {
  const [columns, rows] = [Math.ceil(width / tileSize), Math.ceil(height / tileSize)];
  return { size: [width, height], margin, tileSize, columns, rows };
}

export interface BinNodes {
  readonly counts: ArrayNodes<'u32'>;
  /** Where each tile's list starts in `order`. */
  readonly offsets: ArrayNodes<'u32'>;
  /** The particles' numbers, tile by tile, and then those that are in no tile. */
  readonly order: ArrayNodes<'u32'>;
}

/**
 * The lists come from a stable sort. Claiming places with atomics would be a little quicker, but would order each list,
 * and so round each sum over it, differently on every run.
 */
export function binParticles(nodes: ParticleNodes, grid: TileGrid): BinNodes {
  const [counts, tiles, numbers] = countInTiles(nodes, grid).map(
    (elements): ArrayNodes<'u32'> => ({ type: 'u32', elements }),
  );
  const keyBits = 32 - Math.clz32(grid.columns * grid.rows);
  return { counts, offsets: scanArray(counts), order: sortArray(numbers, tiles, keyBits) };
}

function countInTiles(nodes: ParticleNodes, grid: TileGrid): readonly BufferNode[] {
  const { count, layout } = nodes;
  const particles = new Input(nodes.buffer);
  return wholeNodes([bufferOf(4 * grid.columns * grid.rows), bufferOf(4 * count), bufferOf(4 * count)], {
    name: 'count_in_tiles',
    inputs: [particles],
    cost: 8,
    gpu(pass) {
      const [counts, tiles, numbers] = pass.outputs;
      pass.clear(counts);
      const bindings = { particles, particleCount: count, grid, counts, tiles, numbers };
      pass.dispatch(
        { label: 'count in tiles', modules: [countWgsl, particleInput(layout)], workgroup: ARRAY_LINE },
        { threads: [count] },
        bindings,
      );
    },
    cpu: (pass) =>
      pass.run(1, 32 * count, (task) => {
        const [counts, tiles, numbers] = pass.outputs.map((bytes) => task.write(bytes));
        const positions = task.read(positionBytes(nodes, pass.input(particles)));
        const {
          size: [width, height],
          margin: [marginX, marginY],
          ...cells
        } = grid;
        const shape = { width, height, marginX, marginY, ...cells };
        task.call(wasm.countInTiles({ counts, tiles, numbers, positions, stride: strideOf(layout), count, ...shape }));
      }),
  });
}

/** The positions alone, in the order of the bins' lists. */
export function gatherPositions(nodes: ParticleNodes, bins: BinNodes): BufferNode {
  const { count, layout } = nodes;
  const [particles, order] = [new Input(nodes.buffer), new Input(bins.order.elements)];
  const [positions] = wholeNodes([bufferOf(8 * count)], {
    name: 'gather_positions',
    inputs: [particles, order],
    cost: 4,
    gpu(pass) {
      const bindings = { particles, particleCount: count, order, positions: pass.outputs[0] };
      pass.dispatch(
        { label: 'gather positions', modules: [gatherWgsl, particleInput(layout)], workgroup: ARRAY_LINE },
        { threads: [count] },
        bindings,
      );
    },
    cpu: (pass) =>
      pass.run(1, 16 * count, (task) => {
        const source = task.read(positionBytes(nodes, pass.input(particles)));
        const result = task.write(pass.outputs[0]);
        const places = task.read(pass.input(order));
        task.call(wasm.gatherPositions({ result, positions: source, stride: strideOf(layout), order: places, count }));
      }),
  });
  return positions;
}
