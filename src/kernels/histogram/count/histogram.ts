import { viewAs } from '../../../core/memory.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import levelsWgsl from '../../../kernel-kit/color/levels.wgsl';
import { imageInput, pixelsWgsl } from '../../../kernel-kit/image/image.js';
import {
  ARRAY_LINE,
  stridingWorkgroups,
  WORKGROUP_BYTES,
  workgroup,
} from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import histogramWgsl from './histogram.wgsl';

export const HISTOGRAM_CHANNELS = ['red', 'green', 'blue', 'alpha', 'luma'] as const;
export type HistogramChannel = (typeof HISTOGRAM_CHANNELS)[number];

/** Each adds all its bins to the total. On an H100, four for each multiprocessor beat six and eight. */
const MOST_WORKGROUPS = 528;

/** How many whole-number levels a format is counted and mapped in. */
export function levelCount(format: PixelFormat): number {
  return format === 'u8' ? 256 : 65536;
}

/** Workgroup memory is zeroed on every start, so the usual 256 bins get no more than they need. */
export function localCounters(channels: number, bins: number): number {
  return [256 * channels, WORKGROUP_BYTES / 4].find((capacity) => channels * bins <= capacity) ?? 0;
}

const histogramShader = defineShader(
  'histogram',
  (count: { format: PixelFormat; opaque: boolean; slots: number[]; binPerLevel: boolean; local: number }) => [
    workgroup(ARRAY_LINE),
    constants({
      ...Object.fromEntries(HISTOGRAM_CHANNELS.map((name, i) => [`${name.toUpperCase()}_SLOT`, count.slots[i]])),
      CHANNELS: Math.max(...count.slots) + 1,
      OPAQUE: count.opaque,
      BIN_PER_LEVEL: count.binPerLevel,
      LOCAL_COUNTERS: count.local,
    }),
    pixelsWgsl,
    levelsWgsl,
    imageInput('source', count.format),
    histogramWgsl,
  ],
);

/** `bins` u32 counts for each of `channels` in turn, over the pixels that are not fully transparent. */
export function countHistogram(image: ImageNode, channels: readonly HistogramChannel[], bins: number): BufferNode {
  const { format, opaque } = image.type;
  const slots = HISTOGRAM_CHANNELS.map((name) => channels.indexOf(name));
  const source = new Input(image, sameRegion);
  return foldNode(bufferOf(4 * channels.length * bins), {
    name: 'histogram',
    inputs: [source],
    cost: 4 * channels.length,
    gpu(pass) {
      const [counts] = pass.outputs;
      const { width, height } = pass.image(source).region;
      const local = localCounters(channels.length, bins);
      pass.clear(counts);
      pass.dispatch(
        histogramShader({ format, opaque, slots, binPerLevel: bins === levelCount(format), local }),
        { workgroups: [Math.min(MOST_WORKGROUPS, stridingWorkgroups(quadsIn(width) * height, ARRAY_LINE))] },
        { source, counts, bins },
      );
    },
    cpu(tile) {
      const countsOf = slots.map((slot) => (slot < 0 ? 0 : tile.output + 4 * slot * bins));
      tile.call('histogram', tile.input(source), bins, ...countsOf, tile.scratch(16 * tile.region.width));
    },
    merge: addCounts,
  });
}

/** Merges summaries that are lists of u32 counts. */
export function addCounts(total: Uint8Array, part: Uint8Array): void {
  const [totals, counts] = [viewAs(Uint32Array, total), viewAs(Uint32Array, part)];
  for (let i = 0; i < totals.length; i++) totals[i] += counts[i];
}
