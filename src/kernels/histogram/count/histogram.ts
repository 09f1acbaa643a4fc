import type { SampleFormat } from '../../../core/layout.js';
import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { NULL_ADDRESS, offsetBy } from '../../../graph/cpu-pass.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { ARRAY_LINE, stridingWorkgroups, WORKGROUP_BYTES } from '../../../kernel-kit/workgroup/workgroups.js';
import histogramWgsl from './histogram.wgsl';

export const HISTOGRAM_CHANNELS = ['red', 'green', 'blue', 'alpha', 'luma'] as const;
export type HistogramChannel = (typeof HISTOGRAM_CHANNELS)[number];

/** Each adds all its bins to the total. On an H100, four for each multiprocessor beat six and eight. */
const MOST_WORKGROUPS = 528;

/** How many whole-number levels a format is counted and mapped in. */
export function levelCount(format: SampleFormat): number {
  return format === 'u8' ? 256 : 65536;
}

/** Workgroup memory is zeroed on every start, so the usual 256 bins get no more than they need. */
export function localCounters(channels: number, bins: number): number {
  return [256 * channels, WORKGROUP_BYTES / 4].find((capacity) => channels * bins <= capacity) ?? 0;
}

/** `bins` u32 counts for each of `channels` in turn, over the pixels that are not fully transparent. */
export function countHistogram(image: ImageNode, channels: readonly HistogramChannel[], bins: number): BufferNode {
  const { type } = image;
  const slots = HISTOGRAM_CHANNELS.map((name) => channels.indexOf(name));
  // One channel is counted once, and stands for red, green, blue and luma.
  const counted = type.channels === 1 ? 1 : channels.length;
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  return foldNode(bufferOf(4 * channels.length * bins), {
    name: 'histogram',
    inputs: [source],
    cost: 4 * counted,
    gpu(pass) {
      const [counts] = pass.outputs;
      const { width, height } = pass.image(source).region;
      const [RED_SLOT, GREEN_SLOT, BLUE_SLOT, ALPHA_SLOT, LUMA_SLOT] = slots;
      const constants = {
        ...{ RED_SLOT, GREEN_SLOT, BLUE_SLOT, ALPHA_SLOT, LUMA_SLOT, SLOTS: channels.length },
        ...{
          OPAQUE: type.opaque,
          BIN_PER_LEVEL: bins === levelCount(type.format),
          LOCAL_COUNTERS: localCounters(channels.length, bins),
        },
      };
      pass.clear(counts);
      pass.dispatch(
        { label: 'histogram', modules: [histogramWgsl], workgroup: ARRAY_LINE, constants },
        { exactly: [Math.min(MOST_WORKGROUPS, stridingWorkgroups(quadsIn(width) * height, ARRAY_LINE)), 1, 1] },
        { source, counts, bins },
      );
    },
    cpu(tile) {
      const [red, green, blue, alpha, luma] = slots.map((slot) =>
        slot < 0 ? NULL_ADDRESS : offsetBy(tile.summary, 4 * slot * bins),
      );
      const row = tile.scratch(16 * tile.region.width);
      tile.call(wasm.histogram({ source: tile.view(source), bins, red, green, blue, alpha, luma, row }));
    },
    merge: addCounts,
  });
}

/** Merges summaries that are lists of u32 counts. */
export function addCounts(total: Uint8Array, part: Uint8Array): void {
  const [totals, counts] = [viewAs(Uint32Array, total), viewAs(Uint32Array, part)];
  for (let i = 0; i < totals.length; i++) totals[i] += counts[i];
}
