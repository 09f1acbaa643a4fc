// Weighs a batch from the headers of a few of its files.

import type { KilnEngine } from '../api/engine.js';
import { loadFile } from '../api/files/opening.js';
import { ignore } from '../core/async/promises.js';
import { areaOf } from '../core/region.js';
import { isVideoFormat } from '../formats/video/video-formats.js';
import type { LoadedFile } from '../runtime/codecs.js';
import { type Workload, workOf } from '../runtime/estimate.js';
import type { BatchItem } from './plan.js';
import { type Preset, runsCallersCode } from './preset.js';
import { predictResult, probeFile } from './probe.js';
import { isVideoFile } from './search.js';

const MOST_SAMPLES = 4;

/** A video is not weighed. It is taken to be worth a GPU's start, and every core. */
export const VIDEO_LOAD: Readonly<Workload> = { work: 1e13, pixels: 0, files: 1, isData: false };

/** A file that stands for `count` like it. */
export interface Sample {
  readonly file: LoadedFile | 'video';
  readonly count: number;
}

export async function* samplesOf({ session }: KilnEngine, items: readonly BatchItem[]): AsyncIterable<Sample> {
  const samples = Math.min(MOST_SAMPLES, items.length);
  const count = items.length / samples;
  for (let i = 0; i < samples; i++) {
    const { input, stamp, format } = items[Math.floor((i + 0.5) * count)];
    if (isVideoFormat(format) || (await isVideoFile(input, stamp.size))) return yield { file: 'video', count };
    // A pipe, which has no size, can be read only once.
    const file = stamp.size > 0 && (await loadFile(session, 'open', input).catch(ignore));
    if (file) yield { file, count };
  }
}

export async function weigh(preset: Preset, samples: AsyncIterable<Sample> | Iterable<Sample>): Promise<Workload> {
  const isData = preset.instructions.every((it) => 'steps' in it) && !runsCallersCode(preset);
  const load = { work: 0, pixels: 0, files: 0, isData };
  for await (const { file, count } of samples) {
    if (file === 'video') return VIDEO_LOAD;
    load.files += count;
    const probe = await probeFile(file, preset);
    const node = predictResult(probe, preset);
    if (!node) continue;
    load.work += count * probe.frames * workOf(node);
    load.pixels += count * probe.frames * (areaOf(probe.outline) + areaOf(node.type));
  }
  return load;
}
