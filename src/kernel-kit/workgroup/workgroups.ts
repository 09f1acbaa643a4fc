import type { WorkgroupShape } from '../../wgsl/shader.js';

// WebGPU's default limits, which every shape stays within.
const MOST_THREADS = 256;
export const WORKGROUP_BYTES = 16384;

/** For images, where a thread makes one quad: a row of threads covers 1 KiB, and four rows share their neighbours. */
export const IMAGE_TILE: WorkgroupShape = [64, 4];

export const ARRAY_LINE: WorkgroupShape = [MOST_THREADS, 1];

/** The most threads, a power of two, that can each have `bytesPerThread` of workgroup memory. */
export function reductionShape(bytesPerThread: number): WorkgroupShape {
  return [Math.min(MOST_THREADS, 2 ** Math.floor(Math.log2(WORKGROUP_BYTES / bytesPerThread))), 1];
}

/** Eight for each of an H100's 132 multiprocessors. More would only add partial results to merge. */
const MOST_STRIDING_WORKGROUPS = 1056;

/** How many workgroups to start for a kernel whose threads stride through `items` and merge once at the end. */
export function stridingWorkgroups(items: number, [threads]: WorkgroupShape): number {
  return Math.max(1, Math.min(MOST_STRIDING_WORKGROUPS, Math.ceil(items / (8 * threads))));
}
