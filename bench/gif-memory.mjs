// Streams 200 and then 2,000 frames, each in a process of its own, and compares their peak memory.
//
//   node bench/gif-memory.mjs [--backend cpu|gpu]

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { differences, screencast } from './lib/gifs.mjs';

const MOST_GROWTH = 1.2;
const MIB = 2 ** 20;
const SAMPLES = {
  'differences, 498×280': (frameCount) => differences(498, 280, frameCount),
  'screencast, 640×360': (frameCount) => screencast(640, 360, frameCount),
};

const { values: options } = parseArgs({ options: { backend: { type: 'string', default: 'cpu' } } });

// A child starts with its parent's maxRSS, so it samples its own.
const STREAM = `
  import { createEngine } from ${JSON.stringify(import.meta.resolve('kiln-gpu'))};
  const [backend, path, arrays] = process.argv.slice(1);
  const kiln = await createEngine({ backend });
  const animation = await kiln.openAnimation(path);
  const into = arrays === 'reused' ? new Uint8Array(4 * animation.width * animation.height) : undefined;
  let peak = 0;
  for await (const { image } of animation.frames()) {
    await image.pixels({ into });
    peak = Math.max(peak, process.memoryUsage.rss());
  }
  await kiln.dispose();
  console.log(peak);`;

/** Less the file's own bytes. */
function peakOf(bytes, arrays) {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  try {
    const path = join(folder, 'sample.gif');
    writeFileSync(path, bytes);
    return (
      Number(execFileSync(process.execPath, ['--input-type=module', '-e', STREAM, options.backend, path, arrays])) -
      bytes.length
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

for (const [name, make] of Object.entries(SAMPLES)) {
  const files = [200, 2000].map(make);
  // A new array for each frame is garbage, and how much of that lies about is the collector's choice.
  for (const arrays of ['reused', 'new']) {
    const [short, long] = files.map((bytes) => peakOf(bytes, arrays) / MIB);
    const peaks = `${short.toFixed(0)} MiB for 200 frames, ${long.toFixed(0)} for 2,000`;
    console.log(`${name}, ${arrays} arrays: ${peaks}: ${(long / short).toFixed(2)} ×`);
    if (long > MOST_GROWTH * short) process.exitCode = 1;
  }
}
