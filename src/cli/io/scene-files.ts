import { join } from 'node:path';
import type { KilnEngine } from '../../api/engine.js';
import type { Pixels } from '../../core/pixels.js';
import { readWholeFile, writeWholeFile } from '../../node/files.js';
import type { Profile } from '../../plan/profile.js';
import { PREFIX_INPUT } from '../../scene/default-data.js';
import { PICTURE_NAMES, type PictureName, type SceneFrame } from '../../scene/default-scene.js';

const METRICS_FILE = 'engine-metrics.txt';
export const NOT_MEASURED = 'n/a';

/** The lines of the metrics file, by their keys. */
export type Metrics = ReadonlyMap<string, string>;

/** What a run of the scene leaves in its folder. */
export interface SceneRun {
  readonly pictures: Readonly<Record<PictureName, Pixels>>;
  readonly metrics: Metrics;
}

export function pictureFile(name: PictureName): string {
  return `engine-${name}.ppm`;
}

/** Times are medians over the frames, so that the first frame's compiling does not count in a longer run. */
export function metricsOf(device: string, frame: SceneFrame, profiles: readonly Profile[], elapsedMs: number): Metrics {
  const median = (timeOf: (profile: Profile) => number | null): string => {
    const times = profiles.map(timeOf).filter((ms) => ms !== null);
    return times.sort((a, b) => a - b)[(times.length - 1) >> 1]?.toFixed(3) ?? NOT_MEASURED;
  };
  const passTime = ({ passes }: Profile, name?: string): number =>
    passes.reduce((sum, pass) => sum + (name === undefined || name === pass.name ? (pass.ms ?? 0) : 0), 0);
  const passNames = new Set(profiles.flatMap(({ passes }) => passes.map(({ name }) => name)));
  const isTimed = ({ passes }: Profile): boolean => passes.some(({ ms }) => ms !== null);
  return new Map([
    ['device', device],
    ['frames', `${profiles.length}`],
    ['elapsed_ms', elapsedMs.toFixed(3)],
    ['cpu_encode_ms', median((it) => it.encodeMs)],
    ['cpu_wait_ms', median((it) => it.waitMs)],
    ['cpu_frame_ms', median((it) => it.totalMs)],
    ['gpu_frame_ms', median((it) => it.gpuMs)],
    ['gpu_kernel_ms', median((it) => (it.gpuMs === null ? null : passTime(it)))],
    ...[...passNames].map((name) => [`${name}_ms`, median((it) => (isTimed(it) ? passTime(it, name) : null))] as const),
    ['average_luminance', frame.stats.meanLuminance.toFixed(6)],
    ['prefix_input', PREFIX_INPUT.join(' ')],
    ['prefix_output', frame.prefix.join(' ')],
    ['tile_counts', frame.counts.join(' ')],
  ]);
}

export async function writeRun(kiln: KilnEngine, folder: string, { pictures, metrics }: SceneRun): Promise<void> {
  for (const name of PICTURE_NAMES) {
    await kiln.fromPixels(pictures[name], { copy: false }).save(join(folder, pictureFile(name)));
  }
  const text = [...metrics].map(([key, value]) => `${key}: ${value}\n`).join('');
  await writeWholeFile(join(folder, METRICS_FILE), new TextEncoder().encode(text), { overwrite: true });
}

export async function readRun(kiln: KilnEngine, folder: string): Promise<SceneRun> {
  const pictures = {} as Record<PictureName, Pixels>;
  for (const name of PICTURE_NAMES) {
    pictures[name] = await (await kiln.open(join(folder, pictureFile(name)))).pixels({ format: 'u8' });
  }
  const text = new TextDecoder().decode(await readWholeFile(join(folder, METRICS_FILE)));
  return {
    pictures,
    metrics: new Map(Array.from(text.matchAll(/^(\w+): *(.*)$/gm), ([, key, value]) => [key, value])),
  };
}
