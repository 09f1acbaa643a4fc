// Times whole processes, from start to exit: `kiln apply` beside a sharp script that does the same to the same files.
//
//   node bench/processes.mjs [--only TEXT] [--backend auto,cpu,gpu] [--runs N] [--files N] [--width N] [--json FILE]

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sharp from 'sharp';
import { writePhotos } from './lib/photos.mjs';
import { wallTime } from './lib/timing.mjs';

const KILN = fileURLToPath(new URL('../dist/cli/kiln.cjs', import.meta.url));
const PEER = fileURLToPath(new URL('peers/sharp-files.mjs', import.meta.url));
const CORES = availableParallelism();

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    backend: { type: 'string', default: 'auto,cpu' },
    runs: { type: 'string' },
    files: { type: 'string' },
    width: { type: 'string', default: '4000' },
    json: { type: 'string' },
  },
});

const WIDTH = Number(options.width);
const HEIGHT = Math.round(0.75 * WIDTH);

/** sharp has the decoder shrink a picture without being asked. */
const THUMBNAIL = {
  flags: ['--resize', 'width=320,height=320,fit=inside', '--shrink-on-load'],
  calls: [['resize', { width: 320, height: 320, fit: 'inside' }]],
};
const HEAVY = {
  flags: ['--median', '1', '--clahe', '--sharpen', 'sigma=1'],
  calls: [
    ['median', 3],
    ['clahe', { width: 8, height: 8, maxSlope: 2 }],
    ['sharpen', { sigma: 1 }],
  ],
  note: "sharp slides an 8×8 window for CLAHE, far less work for it than one of Kiln's tiles, and sharpens only the lightness",
  // Even so it takes half a minute, so it runs once, with a file for each core.
  isPeerSlow: true,
};

/** `target` is the most that Kiln may take, in times sharp's. Where there is no note, the pictures must agree. */
const ROWS = [
  { name: 'one file: copy', target: 1.5, flags: [], calls: [] },
  {
    name: 'one file: blur',
    target: 1.5,
    flags: ['--gaussian-blur', '3'],
    calls: [['blur', { sigma: 3, minAmplitude: 0.011 }]],
  },
  { name: 'one file: invert', target: 1.5, flags: ['--invert'], calls: [['negate']] },
  { name: 'one file: thumbnail, shrunk on load', target: 1.5, ...THUMBNAIL },
  { name: 'batch: thumbnails, shrunk on load', target: 1.25, files: Math.max(64, 16 * CORES), ...THUMBNAIL },
  { name: 'batch: heavy chain', target: 0.5, files: CORES, ...HEAVY },
].filter(({ name }) => name.includes(options.only));

/** Files at once, and threads for each. On one file, the first is what a script gets that sets nothing. */
function peerSettings(files) {
  if (files === 1) return [[1, 0]];
  const half = Math.ceil(CORES / 2);
  return [
    [CORES, 1],
    [CORES + half, 1],
    [half, 2],
  ];
}

/** A mean error in levels of 255, between small copies of the two results. */
async function gapBetween(paths) {
  const sizes = await Promise.all(paths.map((path) => sharp(path).metadata()));
  if (sizes[0].width !== sizes[1].width || sizes[0].height !== sizes[1].height) return Number.POSITIVE_INFINITY;
  const [ours, theirs] = await Promise.all(paths.map((path) => sharp(path).resize(320).raw().toBuffer()));
  return ours.reduce((sum, value, i) => sum + Math.abs(value - theirs[i]), 0) / ours.length;
}

async function timeRow(folder, { name, target, flags, calls, note, isPeerSlow, files: usual }) {
  const files = usual ? Number(options.files ?? usual) : 1;
  const [first] = await writePhotos(join(folder, 'in'), files, WIDTH, HEIGHT);
  const paths = (out) =>
    usual ? [join(folder, 'in'), join(folder, out)] : [join(folder, 'in', first), join(folder, out, first)];
  const contenders = [
    ...(isPeerSlow ? [[CORES, 1]] : peerSettings(files)).map(([lanes, threads]) => ({
      name: threads ? `sharp, ${lanes} files × ${threads} threads` : 'sharp',
      out: 'sharp',
      args: [PEER, ...paths('sharp'), JSON.stringify({ calls, lanes, threads })],
      env: { UV_THREADPOOL_SIZE: `${Math.max(4, lanes)}` },
    })),
    ...options.backend.split(',').map((backend) => {
      const [input, output] = paths(backend);
      return {
        name: `kiln, ${backend}`,
        out: backend,
        args: [KILN, 'apply', input, ...flags, '-o', output, '--backend', backend],
      };
    }),
  ].map((contender) => ({ ...contender, times: [] }));

  // In turns, so that a noisy moment falls on all alike.
  for (let run = 0; run < Number(options.runs ?? (usual ? 3 : 9)); run++) {
    for (const { out, args, env, times } of contenders) {
      if (isPeerSlow && out === 'sharp' && run > 0) continue;
      rmSync(join(folder, out), { recursive: true, force: true });
      times.push(
        await wallTime(() => execFileSync(process.execPath, args, { env: { ...process.env, ...env }, stdio: 'pipe' })),
      );
    }
  }
  const results = contenders.map(({ name, out, times }) => {
    const sorted = times.toSorted((a, b) => a - b);
    return { name, out, ms: sorted[sorted.length >> 1], spread: sorted.at(-1) - sorted[0] };
  });
  const best = Math.min(...results.filter(({ out }) => out === 'sharp').map(({ ms }) => ms));
  console.log(`${name}, ${files} × ${(WIDTH * HEIGHT) / 1e6} megapixels (target ${target})${note ? `; ${note}` : ''}`);
  for (const result of results) {
    const written = readdirSync(join(folder, result.out)).filter((file) => file.endsWith('.jpg')).length;
    const gap = await gapBetween([result.out, 'sharp'].map((out) => join(folder, out, first)));
    if (written !== files || !(gap < (note ? 128 : 2)))
      throw new Error(`${result.name}: ${written} files, ${gap} levels off`);
    Object.assign(result, { ratio: result.ms / best, gap });
    const figures = `${result.ms.toFixed(0).padStart(6)} ms ± ${(result.spread / 2).toFixed(0).padEnd(4)} × ${result.ratio.toFixed(2)}`;
    console.log(
      `  ${result.name.padEnd(30)}${figures}${result.out !== 'sharp' && result.ratio > target ? '  over' : ''}`,
    );
  }
  return {
    name,
    files,
    width: WIDTH,
    height: HEIGHT,
    target,
    note,
    results: results.map(({ out: _, ...result }) => result),
  };
}

sharp.cache(false);
const rows = [];
for (const row of ROWS) {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  try {
    rows.push(await timeRow(folder, row));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
const machine = { cores: CORES, node: process.version, sharp: sharp.versions.sharp };
if (options.json) writeFileSync(options.json, `${JSON.stringify({ machine, rows }, null, 2)}\n`);
