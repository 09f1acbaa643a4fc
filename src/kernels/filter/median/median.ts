import { WIRE_BYTES } from '../../../core/abi.js';
import { SAMPLE_BYTES, type SampleFormat } from '../../../core/layout.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { medianOnGpu, type Square } from './median-gpu.js';
import { medianNetwork, type NetworkProgram, networkProgram } from './median-network.js';

/** The pixels each way that median-sorted.as.ts can sort at once. A window must fit in them. */
const LARGEST_BLOCK = 1024;
export const LARGEST_MEDIAN_RADIUS = 500;

/** Up to these radii, a network is quicker than sorting blocks. */
const LARGEST_CPU_NETWORK: Readonly<Record<SampleFormat, number>> = { u8: 6, u16: 4, f32: 3, u32: 3 };

/** Rows of medians from one run of a network on the CPU. */
const NETWORK_ROWS = 8;

/** The median of each channel in a square window, for a radius from 1 up. */
export const windowMedian = defineFilter<Square>({
  name: 'median',
  radius: ({ radius }) => radius,
  cost: ({ radius }, { format }) =>
    16 * SAMPLE_BYTES[format] * radius * (format === 'u8' ? Math.min(radius, 6) : radius),
  alpha: 'filtered',
  keepsGray: true,
  acceptsGray: true,
  gpu: medianOnGpu,
  cpu: ({ result, source, radius }, tile, { type }) =>
    (radius <= LARGEST_CPU_NETWORK[type.format] ? runNetwork : sortBlocks)({ result, source }, tile, 2 * radius + 1),
});

/** By the window's side, of which only a few are small enough. */
const programs = new Map<number, NetworkProgram>();

function runNetwork(views: Views, tile: CpuTile, side: number): Call {
  const program = programs.get(side) ?? networkProgram(side, medianNetwork(side, NETWORK_ROWS));
  programs.set(side, program);
  return wasm.medianByNetwork({
    side,
    rows: NETWORK_ROWS,
    comparators: tile.read(program.comparators),
    count: program.comparators.length / 4,
    medians: tile.read(program.medians),
    slots: tile.scratch(WIRE_BYTES * program.slots),
    ...views,
  });
}

function sortBlocks(views: Views, tile: CpuTile, side: number): Call {
  // A larger block sorts its margin for more outputs, but has more pixels outside each window to look past.
  const block = Math.min(3 * side, LARGEST_BLOCK - side);
  const [first, second] = [0, 1].map(() => tile.scratch(8 * (block + side) ** 2));
  return wasm.medianBySorting({ side, block, first, second, ...views });
}
