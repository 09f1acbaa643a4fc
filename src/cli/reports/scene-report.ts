import type { Pixels } from '../../core/pixels.js';
import { PICTURE_NAMES } from '../../scene/default-scene.js';
import { type Metrics, NOT_MEASURED, pictureFile, type SceneRun } from '../io/scene-files.js';
import { printable, table } from '../terminal.js';

/** Results that no picture shows exactly. */
const EXACT_METRICS = ['prefix_output', 'tile_counts'];

export interface Finding {
  readonly subject: string;
  readonly matches: boolean;
  readonly verdict: string;
}

/** `tolerance` is in levels of 255. */
export function compareRuns(earlier: SceneRun, now: SceneRun, tolerance: number): Finding[] {
  return [
    ...PICTURE_NAMES.map((name) => ({
      subject: pictureFile(name),
      ...comparePictures(earlier.pictures[name], now.pictures[name], tolerance),
    })),
    ...EXACT_METRICS.map((subject) => {
      const matches = earlier.metrics.get(subject) === now.metrics.get(subject);
      return { subject, matches, verdict: matches ? 'identical' : 'DIFFERS' };
    }),
  ];
}

function comparePictures(earlier: Pixels, now: Pixels, tolerance: number): Omit<Finding, 'subject'> {
  const [sizeThen, size] = [earlier, now].map(({ width, height }) => `${width}×${height}`);
  if (size !== sizeThen) return { matches: false, verdict: `DIFFERS: it was ${sizeThen}, and is ${size}` };
  let [changed, worst, worstAt] = [0, 0, 0];
  for (let pixel = 0; pixel < now.width * now.height; pixel++) {
    let gap = 0;
    for (let i = 4 * pixel; i < 4 * pixel + 3; i++) gap = Math.max(gap, Math.abs(now.data[i] - earlier.data[i]));
    if (gap > 0) changed++;
    if (gap > worst) [worst, worstAt] = [gap, pixel];
  }
  if (changed === 0) return { matches: true, verdict: 'identical' };
  const matches = worst <= tolerance;
  const place = `${worstAt % now.width}, ${Math.floor(worstAt / now.width)}`;
  const detail = `${changed} pixel${changed === 1 ? '' : 's'} changed, by up to ${worst} in 255 (at ${place})`;
  return { matches, verdict: `${matches ? 'within tolerance' : 'DIFFERS'}: ${detail}` };
}

/** The timings of a run, beside an earlier run's where there is one. */
export function describeTimings(now: Metrics, earlier?: Metrics): string {
  const keys = ['frames', ...[...now.keys()].filter((key) => key.endsWith('_ms'))];
  if (!earlier)
    return `${now.get('device')}\n${table(
      keys.map((key) => [key, now.get(key) as string]),
      [1],
    )}`;
  const rows = keys.map((key) => {
    const [before, after] = [earlier, now].map((metrics) => printable(metrics.get(key) ?? NOT_MEASURED));
    const ratio = Number(after) / Number(before);
    return [key, before, after, key !== 'frames' && Number.isFinite(ratio) ? `× ${ratio.toFixed(2)}` : ''];
  });
  return [
    `earlier: ${printable(earlier.get('device') ?? 'an unknown device')}`,
    `now:     ${now.get('device')}`,
    table([['', 'earlier', 'now'], ...rows], [1, 2, 3]),
  ].join('\n');
}
