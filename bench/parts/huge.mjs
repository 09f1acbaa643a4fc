// A 100-megapixel photo through a blur, equalisation and a resize, on WebGPU's default limits, beside a tenth of it.

import { SCENE_HEIGHT, SCENE_WIDTH } from '../lib/frames.mjs';
import { runScript } from '../lib/run-script.mjs';
import { judge } from '../lib/targets.mjs';

/** In pictures across and down: 11 and 103 megapixels. */
const SMALL = [3, 4];
const LARGE = [8, 14];
/** A pixel of the large photo may take this much longer than one of the small, and still count as in proportion. */
const LEEWAY = 1.5;
/** The whole process's, in times the photo's bytes. */
const MOST_MEMORY = 4;

async function timePhoto(backend, [across, down]) {
  const [width, height] = [across * SCENE_WIDTH, down * SCENE_HEIGHT];
  const timing = JSON.parse(await runScript('lib/huge-process.mjs', [backend, width, height]));
  const megapixels = (width * height) / 1e6;
  return { name: `${Math.round(megapixels)} megapixels`, backend, megapixels, ...timing };
}

export default async function* huge(options) {
  for (const backend of new Set([options.backend, 'cpu'])) {
    const small = await timePhoto(backend, SMALL);
    yield small;
    const large = await timePhoto(backend, LARGE);
    const times = large.peakBytes / (4e6 * large.megapixels);
    const memory = { times, most: MOST_MEMORY, met: times < MOST_MEMORY };
    yield {
      ...large,
      must: judge(large.ms, LEEWAY, 'proportion', (small.ms * large.megapixels) / small.megapixels),
      memory,
      remark: `peak memory ${times.toFixed(2)} × the photo ${memory.met ? 'meets' : 'MISSES'} must ${MOST_MEMORY} ×`,
    };
  }
}
