// Converts 1080p H.264 to H.264 with `kiln apply` on the CPU, and with FFmpeg, in turns. It gives each one's shortest
// time as a whole process, and checks that they made the same pictures.
//
//   node bench/video.mjs [--frames N] [--runs N] [--json FILE] [clip.mp4]

import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { BT709, ffmpeg, KILN, scratchFolder, writeFigures, writeFootage } from './lib/video-clips.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    frames: { type: 'string', default: '300' },
    runs: { type: 'string', default: '3' },
    json: { type: 'string' },
  },
});

/** What Kiln's default quality comes to: x264's medium preset at one quantiser, with a key frame every two seconds. */
const ENCODER = '-c:v libx264 -qp 22 -qmin 22 -qmax 22 -g 60 -force_key_frames expr:gte(t,2*n_forced) -c:a copy'.split(
  ' ',
);
const LEAST_PSNR = 35;
const CUBE_SIDE = 33;
const LOOK = '--lut look.cube --gaussian-blur 3 --saturate 1.2'.split(' ');
const TO_PLANES = 'scale=out_color_matrix=bt709,format=yuv420p';

const JOBS = [
  { name: 'no steps', most: 1.3, steps: [], filters: [] },
  {
    name: 'a LUT, a blur of σ 3 and a saturation',
    most: 1,
    steps: LOOK,
    filters: ['-vf', `lut3d=look.cube,gblur=3,${TO_PLANES},eq=saturation=1.2`],
  },
  {
    name: 'the same, where FFmpeg blurs 4:2:0 planes and not RGB',
    most: 1,
    steps: LOOK,
    filters: ['-vf', `lut3d=look.cube,${TO_PLANES},gblur=3:planes=1,gblur=1.5:planes=6,eq=saturation=1.2`],
  },
];

function lookCube() {
  const rows = Array.from({ length: CUBE_SIDE ** 3 }, (_, i) => {
    const [red, green, blue] = [0, 1, 2].map(
      (axis) => (Math.floor(i / CUBE_SIDE ** axis) % CUBE_SIDE) / (CUBE_SIDE - 1),
    );
    return [red ** 0.9, 0.9 * green + 0.1 * red, blue ** 1.15].map((value) => value.toFixed(5)).join(' ');
  });
  return `LUT_3D_SIZE ${CUBE_SIDE}\n${rows.join('\n')}\n`;
}

function timed(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

/** The worst frame's, and the number of frames. */
function compare(cwd) {
  const lines = String(ffmpeg('-i kiln.mp4 -i ffmpeg.mp4 -lavfi psnr=stats_file=- -an -f null -'.split(' '), { cwd }));
  const values = lines.match(/(?<=psnr_avg:)\S+/g).map((it) => (it === 'inf' ? 99 : Number(it)));
  return { psnr: Math.min(...values), frameCount: values.length };
}

const cwd = scratchFolder();
const input = positionals[0] ? resolve(positionals[0]) : join(cwd, 'in.mp4');
if (!positionals[0]) writeFootage(input, 1920, 1080, Number(options.frames));
writeFileSync(join(cwd, 'look.cube'), lookCube());

const rows = JOBS.map(({ name, most, steps, filters }) => {
  const own = [KILN, 'apply', input, ...steps, ...'--backend cpu --overwrite -o kiln.mp4'.split(' ')];
  const turns = Array.from({ length: Number(options.runs) }, () => [
    timed(() => execFileSync(process.execPath, own, { cwd })),
    timed(() => ffmpeg(['-i', input, ...filters, ...ENCODER, ...BT709, 'ffmpeg.mp4'], { cwd })),
  ]);
  const [ms, peerMs] = [0, 1].map((i) => Math.min(...turns.map((turn) => turn[i])));
  const [bytes, peerBytes] = ['kiln.mp4', 'ffmpeg.mp4'].map((file) => statSync(join(cwd, file)).size);
  const { psnr, frameCount } = compare(cwd);
  const isRight = psnr >= LEAST_PSNR;
  const times = `${ms.toFixed(0)} ms, ${(ms / peerMs).toFixed(2)} × FFmpeg (${peerMs.toFixed(0)}), at most ${most}`;
  console.log(
    `${name}: ${times}; ${(bytes / peerBytes).toFixed(2)} × its bytes; ${psnr} dB apart${isRight ? '' : ': WRONG'}`,
  );
  if (!isRight || ms > most * peerMs) process.exitCode = 1;
  return { name, frameCount, most, ms, peerMs, bytes, peerBytes, psnr, isRight };
});
if (options.json) writeFigures(options.json, { peer: /version (\S+)/.exec(ffmpeg(['-version']))[1], rows });
