import { expect, onTestFinished } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { numberOf } from '../../support/videos.js';

/** A CPU engine for one test, and what it warns of. */
export async function watchedEngine(options) {
  const warnings = [];
  const kiln = await createEngine({ backend: 'cpu', onWarning: (it) => warnings.push(it), ...options });
  onTestFinished(() => kiln.dispose());
  return { kiln, warnings };
}

/** The number on each frame, and its index and time. */
export async function played(video) {
  const [numbers, indices, times] = [[], [], []];
  for await (const { image, index, timeMs } of video.frames()) {
    numbers.push(await numberOf(image));
    indices.push(index);
    times.push(timeMs);
  }
  return { numbers, indices, times };
}

export function expectClose(got, wanted, within) {
  expect([...got]).toEqual(wanted.map((value, i) => (Math.abs(got[i] - value) <= within ? got[i] : value)));
}
