// The quantiser's passes over the pixels, which are 8-bit. The choosing of colours between them is in api/palette.
import { FULL_DITHER, OPAQUE_ALPHA, OPAQUE_CELLS, TRANSLUCENT_CELLS } from '../../../core/abi.js';
import { channelsOf } from '../../../formats/color-index.js';
import * as wasm from '../../../generated/entries.js';
import type { Address, CpuTile } from '../../../graph/cpu-pass.js';
import { type Bindings, type GpuPass, quadsIn, Table } from '../../../graph/gpu-pass.js';
import { type BufferNode, foldNode, type ImageNode, Input, sameRegion, tileNode } from '../../../graph/nodes.js';
import { bufferOf, type ImageType, planeOf } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { ARRAY_LINE, stridingWorkgroups } from '../../../kernel-kit/workgroup/workgroups.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';
import { addCounts } from '../../histogram/count/histogram.js';
import countCellsWgsl from './count-cells.wgsl';
import indexPixelsWgsl from './index-pixels.wgsl';
import sumClustersWgsl from './sum-clusters.wgsl';

/** For each entry, the four sums of `sumClusters` and its count. */
export const CLUSTER_FIELDS = 5;

/** The colours to choose from, none of them clear and no two the same point. */
export class Palette {
  /** Words of RGBA bytes. */
  readonly colors: Int32Array;
  /** Pixels are opaque from half their alpha up, and otherwise clear. */
  readonly solid: boolean;
  /** Four numbers for each colour, as points.wgsl makes them. */
  readonly points: Int32Array;
  #neighbors: Int32Array | undefined;

  constructor(colors: Iterable<number>, solid: boolean) {
    const pointOf = ([red, green, blue, alpha]: number[]): number[] =>
      [red, green, blue]
        .map((level) => Math.floor((level * alpha + 127) / 255))
        .concat(alpha < 255 ? alpha : OPAQUE_ALPHA);
    this.colors = Int32Array.from(
      new Map(Array.from(colors, (color) => [`${pointOf(channelsOf(color))}`, color])).values(),
    );
    this.solid = solid;
    this.points = Int32Array.from([...this.colors].flatMap((color) => pointOf(channelsOf(color))));
  }

  get onGpu(): Bindings {
    return { entries: new Table(this.points), entryCount: this.colors.length };
  }

  onCpu(tile: CpuTile): { entries: Address; neighbors: Address; entryCount: number; solid: boolean } {
    this.#neighbors ??= neighborsOf(this.points);
    const { solid, colors } = this;
    return { entries: tile.read(this.points), neighbors: tile.read(this.#neighbors), entryCount: colors.length, solid };
  }
}

/** For each point, a row of all the points, itself first and then by distance: the square of that, above the index's byte. */
export function neighborsOf(points: ArrayLike<number>): Int32Array {
  const count = points.length / 4;
  const neighbors = new Int32Array(count * count);
  const coordinates = Float64Array.from(points);
  for (let one = 0; one < count; one++) {
    for (let other = one; other < count; other++) {
      let distance = 0;
      for (let axis = 0; axis < 4; axis++)
        distance += (coordinates[4 * one + axis] - coordinates[4 * other + axis]) ** 2;
      neighbors[one * count + other] = (distance << 8) | other;
      neighbors[other * count + one] = (distance << 8) | one;
    }
    neighbors.subarray(one * count, (one + 1) * count).sort();
  }
  return neighbors;
}

function dispatchFold(pass: GpuPass, shader: ShaderSpec, source: Input<ImageType>, bindings: Bindings): void {
  const { width, height } = pass.image(source).region;
  pass.clear(pass.outputs[0]);
  const workgroups = stridingWorkgroups(quadsIn(width) * height, ARRAY_LINE);
  pass.dispatch({ ...shader, workgroup: ARRAY_LINE }, { exactly: [workgroups, 1, 1] }, { ...bindings, source });
}

/** A u32 for each cell. Clear pixels are in none. */
export function countCells(image: ImageNode, solid: boolean): BufferNode {
  const source = new Input(image, { needs: sameRegion });
  const shader = { label: 'count colours', modules: [countCellsWgsl], constants: { SOLID: solid } };
  return foldNode(bufferOf(4 * (OPAQUE_CELLS + (solid ? 0 : TRANSLUCENT_CELLS))), {
    name: shader.label,
    inputs: [source],
    cost: 8,
    gpu: (pass) => dispatchFold(pass, shader, source, { counts: pass.outputs[0] }),
    cpu: (tile) => tile.call(wasm.countCells({ counts: tile.summary, source: tile.view(source), solid })),
    merge: addCounts,
  });
}

/** `CLUSTER_FIELDS` i32 for each entry. */
export function sumClusters(image: ImageNode, palette: Palette): BufferNode {
  const source = new Input(image, { needs: sameRegion });
  const shader = { label: 'sum clusters', modules: [sumClustersWgsl], constants: { SOLID: palette.solid } };
  return foldNode(bufferOf(4 * CLUSTER_FIELDS * palette.colors.length), {
    name: shader.label,
    inputs: [source],
    cost: 32 + palette.colors.length,
    gpu: (pass) => dispatchFold(pass, shader, source, { ...palette.onGpu, sums: pass.outputs[0] }),
    cpu: (tile) =>
      tile.call(wasm.sumClusters({ ...palette.onCpu(tile), sums: tile.summary, source: tile.view(source) })),
    merge: addCounts,
  });
}

/** A plane of bytes. `amount` is the dithering, from 0 to 1, and `top` the row of a larger picture at which this one starts. */
export function indexPixels(image: ImageNode, palette: Palette, amount: number, top = 0): ImageNode {
  const source = new Input(image, { needs: sameRegion });
  const shader = { label: 'index pixels', modules: [indexPixelsWgsl], constants: { SOLID: palette.solid } };
  const dither = Math.ceil(amount * FULL_DITHER);
  return tileNode(planeOf(image.type, 'u8'), {
    name: shader.label,
    inputs: [source],
    cost: (32 + palette.colors.length) * (dither ? 4 : 1),
    gpu: (pass) => dispatchQuads(pass, shader, { ...palette.onGpu, source, dither, top }),
    cpu: (tile) =>
      tile.call(
        wasm.indexPixels({ ...palette.onCpu(tile), result: tile.result, source: tile.view(source), dither, top }),
      ),
  });
}
