// Reads or saves 200 and then 2,000 frames, each in a process of its own, and compares their peak memory.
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
  import { statSync } from 'node:fs';
  import { createEngine } from ${JSON.stringify(import.meta.resolve('kiln-gpu'))};
  const [backend, path, work] = process.argv.slice(1);
  const kiln = await createEngine({ backend });
  const animation = await kiln.openAnimation(path);
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  if (work === 'saving') {
    const timer = setInterval(sample, 5);
    // The blur gives every frame more colours than a palette holds.
    await animation.map((image) => image.gaussianBlur(1)).save(path + '.gif');
    clearInterval(timer);
    peak = sample() - statSync(path + '.gif').size;
  } else {
    const into = work.includes('one') ? new Uint8Array(4 * animation.width * animation.height) : undefined;
    for await (const { image } of animation.frames()) {
      await image.pixels({ into });
      sample();
    }
  }
  await kiln.dispose();
  console.log(peak);`;

/** Less the files' own bytes. */
function peakOf(bytes, work) {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  try {
    const path = join(folder, 'sample.gif');
    writeFileSync(path, bytes);
    return (
      Number(execFileSync(process.execPath, ['--input-type=module', '-e', STREAM, options.backend, path, work])) -
      bytes.length
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

for (const [name, make] of Object.entries(SAMPLES)) {
  const files = [200, 2000].map(make);
  // A new array for each frame is garbage, and how much of that lies about is the collector's choice.
  for (const work of ['reading into one array', 'reading into new arrays', 'saving']) {
    const [short, long] = files.map((bytes) => peakOf(bytes, work) / MIB);
    const peaks = `${short.toFixed(0)} MiB for 200 frames, ${long.toFixed(0)} for 2,000`;
    console.log(`${name}, ${work}: ${peaks}: ${(long / short).toFixed(2)} ×`);
    if (long > MOST_GROWTH * short) process.exitCode = 1;
  }
}
