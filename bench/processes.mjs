// Times whole processes, from start to exit: `kiln apply` beside a script of sharp's or OpenCV's that does the same.
//
//   node bench/processes.mjs [--only TEXT] [--backend auto,cpu,gpu] [--runs N] [--files N] [--width N]
//                            [--photos FOLDER] [--json FILE]

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sharp from 'sharp';
import { writePhotos } from './lib/photos.mjs';
import { wallTime } from './lib/timing.mjs';

const KILN = fileURLToPath(new URL('../dist/cli/kiln.cjs', import.meta.url));
const PEER = fileURLToPath(new URL('peers/sharp-files.mjs', import.meta.url));
const OPENCV = fileURLToPath(new URL('peers/python/opencv_files.py', import.meta.url));
const PYTHON = process.env.PYTHON ?? 'python3';
const CORES = availableParallelism();

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    backend: { type: 'string', default: 'auto' },
    runs: { type: 'string' },
    files: { type: 'string' },
    width: { type: 'string', default: '4000' },
    photos: { type: 'string' },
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

const BLUR = { flags: ['--gaussian-blur', '3'], calls: [['blur', { sigma: 3, minAmplitude: 0.011 }]] };
/** With no `calls` the peer is OpenCV, and neither side's time includes starting its interpreter. */
const CHAIN = { flags: ['--saturate', '1.4', '--gaussian-blur', '3', '--equalize'] };
const hasOpenCv = spawnSync(PYTHON, ['-c', 'import cv2']).status === 0;

/** `target` is the most that Kiln may take, in times the peer's. Where there is no note, the pictures must agree. */
const ROWS = [
  { name: 'one file: invert', target: 1, flags: ['--invert'], calls: [['negate']] },
  { name: 'one file: blur', target: 1, ...BLUR },
  { name: 'one file: blur, to PNG', target: CORES >= 16 ? 0.6 : 1, type: 'png', ...BLUR },
  { name: 'one file: the chain', target: 1.25, ...CHAIN },
  { name: 'one file: the chain, to PNG', target: 1, type: 'png', ...CHAIN },
  { name: 'one file: thumbnail, shrunk on load', target: 1.5, ...THUMBNAIL },
  { name: 'batch: thumbnails, shrunk on load', target: 1.1, files: Math.max(64, 16 * CORES), ...THUMBNAIL },
  { name: 'batch: heavy chain', target: 0.5, files: CORES, ...HEAVY },
].filter(({ name, calls }) => name.includes(options.only) && (calls || hasOpenCv));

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

function timeNode(args, env) {
  return wallTime(() => execFileSync(process.execPath, args, { env: { ...process.env, ...env }, stdio: 'pipe' }));
}

/** Each has a `time` for one run, and writes to the folder `out`. `paths(out)` gives its input and its output. */
function contendersOf({ flags, calls, isPeerSlow }, files, paths) {
  const openCv = {
    name: 'OpenCV',
    peer: 'OpenCV',
    time: () => Number(execFileSync(PYTHON, [OPENCV, ...paths('peer')])),
  };
  const sharps = (isPeerSlow ? [[CORES, 1]] : peerSettings(files)).map(([lanes, threads]) => ({
    name: threads ? `sharp, ${lanes} files × ${threads} threads` : 'sharp',
    peer: 'sharp',
    time: () =>
      timeNode([PEER, ...paths('peer'), JSON.stringify({ calls, lanes, threads })], {
        UV_THREADPOOL_SIZE: `${Math.max(4, lanes)}`,
      }),
  }));
  const kilns = options.backend.split(',').map((backend) => ({
    name: `kiln, ${backend}`,
    out: backend,
    async time() {
      const [input, output] = paths(backend);
      const ms = await timeNode([KILN, 'apply', input, ...flags, '-o', output, '--backend', backend]);
      return calls ? ms : ms - (await timeNode(['-e', '']));
    },
  }));
  return [...(calls ? sharps : [openCv]), ...kilns].map((contender) => ({ out: 'peer', ...contender, times: [] }));
}

async function timeRow(folder, row) {
  const { name, target, note, isPeerSlow, files: usual, type = 'jpg' } = row;
  const files = usual ? Number(options.files ?? usual) : 1;
  const [first] = await writePhotos(join(folder, 'in'), files, WIDTH, HEIGHT, options.photos);
  const firstIn = (out) => join(folder, out, first.replace(/jpg$/, type));
  const paths = (out) => (usual ? [join(folder, 'in'), join(folder, out)] : [join(folder, 'in', first), firstIn(out)]);
  const contenders = contendersOf(row, files, paths);

  // In turns, so that a noisy moment falls on all alike.
  for (let run = 0; run < Number(options.runs ?? (usual ? 3 : 9)); run++) {
    for (const { out, peer, time, times } of contenders) {
      if (isPeerSlow && peer && run > 0) continue;
      rmSync(join(folder, out), { recursive: true, force: true });
      times.push(await time());
    }
  }
  const results = contenders.map(({ name, peer, out, times }) => {
    const sorted = times.toSorted((a, b) => a - b);
    const { size: bytes } = statSync(firstIn(out));
    return { name, peer, out, ms: sorted[sorted.length >> 1], spread: sorted.at(-1) - sorted[0], bytes };
  });
  const best = Math.min(...results.filter(({ peer }) => peer).map(({ ms }) => ms));
  console.log(`${name}, ${files} × ${(WIDTH * HEIGHT) / 1e6} megapixels (target ${target})${note ? `; ${note}` : ''}`);
  for (const result of results) {
    const written = readdirSync(join(folder, result.out)).filter((file) => file.endsWith(type)).length;
    const gap = await gapBetween([result.out, 'peer'].map(firstIn));
    if (written !== files || !(gap < (note ? 128 : 2)))
      throw new Error(`${result.name}: ${written} files, ${gap} levels off`);
    Object.assign(result, { ratio: result.ms / best, gap });
    const figures = `${result.ms.toFixed(0).padStart(6)} ms ± ${(result.spread / 2).toFixed(0).padEnd(4)} × ${result.ratio.toFixed(2)}`;
    const verdict = !result.peer && result.ratio > target ? '  over' : '';
    console.log(`  ${result.name.padEnd(30)}${figures}${`${result.bytes}`.padStart(10)} bytes${verdict}`);
  }
  const kept = results.map(({ out: _, ...result }) => result);
  return { name, files, width: WIDTH, height: HEIGHT, target, note, results: kept };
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
