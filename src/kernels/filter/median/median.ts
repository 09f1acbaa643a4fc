import type { Border } from '../../../core/border.js';
import { BYTES_PER_PIXEL, type PixelFormat } from '../../../core/pixels.js';
import { grow } from '../../../core/region.js';
import type { CpuTile } from '../../../graph/cpu-pass.js';
import type { GpuPass } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { filteredType, imageInput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { threeByThree } from '../../../kernel-kit/image/three-by-three.js';
import {
  IMAGE_TILE,
  WORKGROUP_BYTES,
  type WorkgroupShape,
  workgroup,
} from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { KEYS, type Ranking, rankedImages } from '../rank/keys.js';
import keysWgsl from '../rank/keys.wgsl';
import bisectionWgsl from './median-bisection.wgsl';
import histogramWgsl from './median-histogram.wgsl';
import { medianNetwork, type NetworkProgram, networkProgram, networkWgsl } from './median-network.js';
import networkMainWgsl from './median-network.wgsl';
import medianOfNineWgsl from './median-of-nine.wgsl';

/** The pixels each way that median-sorted.as.ts can sort at once. A window must fit in them. */
const LARGEST_BLOCK = 1024;
export const LARGEST_MEDIAN_RADIUS = 500;

/** Larger networks would still run sooner on an H100, but take seconds to compile. */
const LARGEST_GPU_NETWORK = 4;
/** Up to these radii, a network is quicker than sorting blocks. */
const LARGEST_CPU_NETWORK: Readonly<Record<PixelFormat, number>> = { u8: 6, u16: 4, f32: 3 };

const NETWORKS: WorkgroupShape = [32, 4];
/** Rows of medians from one run of a network on the CPU. */
const NETWORK_ROWS = 8;

const medianOfNine = threeByThree('median 3×3', [...KEYS, medianOfNineWgsl], 8);

const networkShader = defineShader('median by network', (variant: Ranking & { side: number }) => [
  workgroup(NETWORKS),
  constants({ SIDE: variant.side, LINES: variant.side + 3 }),
  ...rankedImages(variant),
  networkWgsl(variant.side, medianNetwork(variant.side, 4)),
  networkMainWgsl,
]);

const histogramShader = defineShader(
  'median by histogram',
  ({ format, border, opaque, bits }: Ranking & { bits: number }) => [
    // As many histograms as fit.
    workgroup([WORKGROUP_BYTES / (32 * bits), 1]),
    constants({ OPAQUE: opaque, COUNT_BITS: bits }),
    pixelsWgsl,
    imageInput('source', format, border),
    keysWgsl,
    histogramWgsl,
  ],
);

const bisectionShader = defineShader('median by bisection', (variant: Ranking) => [
  workgroup(IMAGE_TILE),
  ...rankedImages(variant),
  bisectionWgsl,
]);

/** The median of each channel in a square window, for a radius from 1 up. */
export function windowMedian(image: ImageNode, radius: number, border: Border): ImageNode {
  const type = filteredType(image.type, border);
  const { format, opaque } = type;
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(type, {
    name: 'median',
    inputs: [source],
    cost: 4 * BYTES_PER_PIXEL[format] * radius * (format === 'u8' ? Math.min(radius, 6) : radius),
    gpu: (pass) => medianOnGpu(pass, source, radius, { format, border, opaque }),
    cpu: (tile) => (radius <= LARGEST_CPU_NETWORK[format] ? runNetwork : sortBlocks)(tile, source, 2 * radius + 1),
  });
}

function medianOnGpu(pass: GpuPass, source: Input<ImageType>, radius: number, ranking: Ranking): void {
  const { result } = pass;
  const { width, height } = result.region;
  if (radius === 1) medianOfNine(pass, source, ranking.opaque);
  else if (radius <= LARGEST_GPU_NETWORK) {
    pass.dispatch(networkShader({ ...ranking, side: 2 * radius + 1 }), threadPerQuad(result.region), {
      source,
      result,
    });
  } else if (ranking.format === 'u8') {
    // A thread first fills its window, so it goes on for a few windows' length.
    const window = { radius, rows: Math.max(64, 4 * radius) };
    const threads = [width, Math.ceil(height / window.rows)] as const;
    const bits = [8, 16].find((width) => (2 * radius + 1) ** 2 < 2 ** width) ?? 32;
    pass.dispatch(histogramShader({ ...ranking, bits }), { threads }, { source, result, window });
  } else pass.dispatch(bisectionShader(ranking), threadPerQuad(result.region), { source, result, radius });
}

const programs = new Map<number, NetworkProgram>();

function runNetwork(tile: CpuTile, source: Input<ImageType>, side: number): void {
  const program = programs.get(side) ?? networkProgram(side, medianNetwork(side, NETWORK_ROWS));
  programs.set(side, program);
  const { comparators, medians, slots } = program;
  const network = [tile.read(comparators), comparators.length / 4, tile.read(medians), tile.scratch(64 * slots)];
  tile.call('medianByNetwork', tile.output, tile.input(source), side, NETWORK_ROWS, ...network);
}

function sortBlocks(tile: CpuTile, source: Input<ImageType>, side: number): void {
  // A larger block sorts its margin for more outputs, but has more pixels outside each window to look past.
  const block = Math.min(3 * side, LARGEST_BLOCK - side);
  const scratch = [0, 1].map(() => tile.scratch(8 * (block + side) ** 2));
  tile.call('medianBySorting', tile.output, tile.input(source), side, block, ...scratch);
}
