import { roundUp } from '../../../core/memory.js';
import type { GpuPass } from '../../../graph/gpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { filteredFacts, weighting } from '../../../kernel-kit/image/image.js';
import { WORKGROUP_BYTES } from '../../../kernel-kit/workgroup/workgroups.js';
import gaussianWgsl from './gaussian.wgsl';
import gaussianGrayWgsl from './gaussian-gray.wgsl';
import storedFloatsWgsl from './stored-floats.wgsl';
import storedHalvesWgsl from './stored-halves.wgsl';

// The shape of the sweep in kernel.wgsl.
const RUN = 8;
const GROUP = 6;
const ROW_WEIGHTS = 16;
/** Each takes a quad of columns. The tile's memory limits how many workgroups run at once, so more gain nothing. */
const GRAY_THREADS = 64;
/** A live chain compiles the shaders up to this radius ahead, and one more that serves all the others. */
const LARGEST_FIXED_WHEN_LIVE = 9;

/** `halfKernel` is by distance from the centre. With an `amount`, the result is the source sharpened by that much. */
export function blurOnGpu(
  pass: GpuPass,
  source: Input<ImageType>,
  halfKernel: readonly number[],
  amount?: number,
): void {
  const { type } = source.node;
  const radius = roundUp(Math.max(1, halfKernel.length - 1), GROUP / 2);
  const weights: number[] = [];
  for (let first = 0; first === 0 || first + GROUP < 2 * radius; first += GROUP) {
    for (let i = 0; i < ROW_WEIGHTS; i++) weights.push(halfKernel[Math.abs(first + i - radius)] ?? 0);
  }
  const isGray = type.channels === 1;
  // A shader for one radius makes one channel only 7% faster, and takes twice as long to compile.
  const isFixed = !isGray && (!pass.isLive || radius <= LARGEST_FIXED_WHEN_LIVE);
  const sharpens = amount !== undefined;
  // An amount would multiply the rounding of halves.
  const keepsHalves = type.format === 'u8' && !sharpens;
  // For RGBA, a thread for each column that fits. A tile is the outputs that its columns are enough for.
  const threads = isGray ? GRAY_THREADS : WORKGROUP_BYTES / RUN / (keepsHalves ? 8 : 16);
  const columns = isGray ? 4 * threads - 3 : threads - 1;
  const tileWidth = Math.floor((columns - 2 * radius) / RUN) * RUN;
  // A grey's four lanes all count.
  const opaque = !isGray && filteredFacts(type, source.border ?? 'clamp').opaque;
  const { result } = pass;
  pass.dispatch(
    {
      label: 'gaussian',
      modules: [isGray ? gaussianGrayWgsl : gaussianWgsl, keepsHalves ? storedHalvesWgsl : storedFloatsWgsl],
      workgroup: [threads, 1],
      constants: { FIXED_RADIUS: isFixed ? radius : 0, SHARPENS: sharpens, ...weighting({ opaque }) },
    },
    { workgroups: [Math.ceil(result.region.width / tileWidth), Math.ceil(result.region.height / RUN)] },
    { source, result, anyRadius: radius, weights, tileWidth, amount: amount ?? 0 },
  );
}
