import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { barOf } from '../../src/cli/reports/progress-bar.ts';
import { JobRunner, SharedFolder } from '../../src/queue/index.ts';
import { parseJob } from '../../src/queue/job.ts';
import { kiln, runIn } from '../batch/support.js';
import { CLI, runCommand, runKiln, startKiln } from '../support/cli.js';
import { contentsOf, filesIn, folderWith, grayFile, levelOf, writeFiles } from '../support/folders.js';
import {
  colorsOf,
  encoded,
  ffmpeg,
  numberedY4m,
  numberOfGray,
  numbersOf,
  streamsOf,
  TONE,
  timesOf,
  upTo,
} from '../support/videos.js';

const Y4M = numberedY4m(12);
const inFolder = (files) => {
  const cwd = folderWith(files);
  return { cwd, run: (line, input) => runKiln(line.split(' '), { cwd, input }) };
};
const withSound = () => readFileSync(encoded('a.mov', Y4M, [TONE]));

test('apply trims and filters a clip, keeps its sound, and prints nothing', () => {
  const { cwd, run } = inFolder({ 'a.mov': withSound() });
  expect(run('apply a.mov --trim 0.2:400ms --resize width=16 --invert --bit-rate 2M -o b.mp4')).toMatchObject({
    status: 0,
    stderr: '',
  });
  const path = join(cwd, 'b.mp4');
  expect(streamsOf(path)).toMatchObject({ video: { width: 16, height: 8 }, audio: [{ codec_name: 'aac' }] });
  expect(colorsOf(path).map(([red]) => numberOfGray(255 - red))).toEqual(upTo(10, 5));
});

test('FFmpeg can stand at either end of apply', () => {
  const { cwd, run } = inFolder({});
  const { status, stderr, bytes } = run(
    'apply - --frames 2:5 --flip vertical -o -',
    ffmpeg([['-i - -f yuv4mpegpipe -']], Y4M),
  );
  expect([status, stderr]).toEqual([0, '']);
  expect(numbersOf(join(writeFiles(cwd, { 'out.y4m': bytes }), 'out.y4m'))).toEqual([2, 3, 4]);
});

test('a step carries its state from frame to frame', () => {
  const { cwd, run } = inFolder({ 'a.y4m': Y4M });
  expect(run('apply a.y4m --blend-frames 0.75 -o b.y4m')).toMatchObject({ status: 0, stderr: '' });
  // On a steady rise, it comes to lag by three frames.
  expect(numbersOf(join(cwd, 'b.y4m')).at(-1)).toBe(8);
});

test('a reader that has seen enough ends the work quietly', () => {
  const { cwd } = inFolder({ 'a.y4m': numberedY4m(3000) });
  const line = `"${process.execPath}" "${CLI}" apply a.y4m -o - | head -c 9; exit \${PIPESTATUS[0]}`;
  expect(runCommand('bash', ['-c', line], { cwd })).toMatchObject({ status: 0, stdout: 'YUV4MPEG2', stderr: '' });
});

test('a video becomes a GIF or a still, and stills become a video', async () => {
  const { cwd, run } = inFolder({ 'a.y4m': Y4M, 'in/1.ppm': grayFile(8, 16, 16), 'in/2.ppm': grayFile(16, 16, 16) });
  expect(run('apply a.y4m --frame-rate 12.5 -o a.gif')).toMatchObject({ status: 0, stderr: '' });
  expect(run('apply a.gif --trim 0.1: -o b.y4m')).toMatchObject({ status: 0, stderr: '' });
  expect(numbersOf(join(cwd, 'b.y4m'))).toEqual([2, 4, 6, 8, 10]);
  expect(run('apply a.y4m --trim 0.2: -o a.pgm')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/only the first frame/),
  });
  expect(numberOfGray(levelOf(cwd, 'a.pgm'))).toBe(5);
  expect(run('animate in --fps 100 -o c.mp4')).toMatchObject({ status: 0, stderr: '' });
  expect([numbersOf(join(cwd, 'c.mp4')), timesOf(join(cwd, 'c.mp4'))]).toEqual([
    [1, 2],
    [0, 10],
  ]);
});

test('info describes a video, and frames writes some of its frames', () => {
  const { cwd, run } = inFolder({ 'a.mov': withSound() });
  expect(run('info a.mov').stdout).toMatch(
    /^a.mov: mov, h264, 32×16, .*\n12 frames in 0.48 s, 25 a second\nsound: aac, 1 channel, 44100 Hz\n\nThe first/,
  );
  const { stats, ...piped } = JSON.parse(run('info - --json', Y4M).stdout);
  expect([piped.format, piped.frameRate, piped.frameCount, stats.red.max]).toEqual(['y4m', 25, undefined, 0]);
  expect(run('frames a.mov --frames 1:-2 --every 4 -o out/{index}.pgm')).toMatchObject({ status: 0, stderr: '' });
  expect(filesIn(cwd, 'out').map((name) => [name, numberOfGray(levelOf(cwd, 'out', name))])).toEqual([
    ['001.pgm', 1],
    ['005.pgm', 5],
    ['009.pgm', 9],
  ]);
  expect(run('frames - --frames :4 --sheet -o sheet.pgm', Y4M)).toMatchObject({ status: 0, stderr: '' });
  expect(numberOfGray(levelOf(cwd, 'sheet.pgm'))).toBe(3);
});

test.each([
  ['apply a.y4m --reverse -o b.y4m', 2, /--reverse: it is for animations/],
  ['apply a.y4m --trim 1:30:2:00 -o b.y4m', 2, /--trim: expected start:end in seconds/],
  ['apply a.y4m --max-duration-ms 0.1s -o b.y4m', 1, /maxDurationMs/],
  ['apply a.y4m -o /dev/full --format y4m --overwrite', 1, /the disk is full/],
])('"%s" fails in one line, and leaves nothing', (line, status, message) => {
  const { cwd, run } = inFolder({ 'a.y4m': Y4M });
  const result = run(line);
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(/^kiln: .*\n$/) });
  expect([result.stderr, filesIn(cwd)]).toEqual([expect.stringMatching(message), ['a.y4m']]);
});

test("a decoder's complaints do not reach the terminal", () => {
  const file = readFileSync(encoded('a.mp4', Y4M, [['-g 4']]));
  const end = file.indexOf('moov');
  const { stderr } = inFolder({ 'a.mp4': file.fill(0x55, end - 120, end - 40) }).run('apply a.mp4 -o b.mp4');
  expect(stderr).toMatch(/^kiln: a.mp4 .*\n$/);
});

test('Ctrl-C leaves no file, and a kill leaves no output, and nothing after the next run', async () => {
  const { cwd, run } = inFolder({ 'a.y4m': Y4M });
  async function stopped(signal) {
    const running = startKiln('apply - -o out/b.y4m'.split(' '), { cwd });
    running.stdin.write(Y4M);
    await vi.waitFor(() => expect(Object.values(contentsOf(cwd, 'out'))[0]).toMatch(/FRAME/), 60_000);
    return running.kill(signal);
  }
  expect([await stopped('SIGINT'), filesIn(cwd, 'out')]).toMatchObject([
    { status: 130, stderr: 'kiln: stopped\n' },
    [],
  ]);
  await stopped('SIGKILL');
  expect(filesIn(cwd, 'out')).toEqual([expect.stringMatching(/^\.kiln-.*\.tmp$/)]);
  run('apply a.y4m -o out/b.y4m');
  expect(filesIn(cwd, 'out')).toEqual(['b.y4m']);
});

test('the bar counts frames, and for a pipe has no end', () => {
  const lines = [];
  const times = [0, 2000, 2000, 4000, 4000];
  const draw = barOf('frames', { write: (line) => lines.push(line.slice(4)), columns: 80 }, () => times.shift());
  draw({ finished: 50, total: 200 });
  draw({ finished: 60, total: Infinity });
  expect(lines).toEqual([
    `${'█'.repeat(6)}${'░'.repeat(18)} 50/200, 25 frames/s, 6.0 s left`,
    '60 frames, 15 frames/s',
  ]);
});

test("a batch takes a folder's videos where it writes videos, and resumes", async () => {
  const folder = folderWith({
    'in/a.y4m': Y4M,
    'in/b.mov': withSound(),
    'in/c.ppm': 1,
    'in/d.y4m': Y4M.subarray(0, -1),
  });
  const options = { output: 'out/{name}.mp4', steps: [{ op: 'flip', axis: 'vertical' }], resume: true };
  expect(await runIn(folder, 'in', options)).toMatchObject({
    reports: ['done in/a.y4m out/a.mp4', 'done in/b.mov out/b.mp4', 'failed in/d.y4m damaged-file'],
    ignored: 1,
  });
  expect([filesIn(folder, 'out'), numbersOf(join(folder, 'out/b.mp4'))]).toEqual([
    ['.kiln-journal', 'a.mp4', 'b.mp4'],
    upTo(12),
  ]);
  expect(await runIn(folder, 'in', options)).toMatchObject({ done: 0, skipped: 2 });
  expect(await runIn(folder, 'in', { ...options, mute: true })).toMatchObject({ done: 2 });
  expect(streamsOf(join(folder, 'out/b.mp4')).audio).toEqual([]);
});

test('a batch that writes pictures leaves the videos among them alone, unless there is nothing else', async () => {
  const folder = folderWith({ 'in/a.ppm': 1, 'in/b.y4m': Y4M, 'clips/c.y4m': Y4M });
  expect(await runIn(folder, 'in', { output: 'out/' })).toMatchObject({
    reports: ['done in/a.ppm out/a.ppm'],
    ignored: 1,
  });
  expect((await runIn(folder, 'clips', { output: 'out/' })).reports).toEqual(['done clips/c.y4m out/c.y4m']);
  expect((await runIn(folder, 'in/*.y4m', { output: 'out/{name}.gif' })).reports).toEqual(['done in/b.y4m out/b.gif']);
});

test("a job converts a video, and takes its own earlier result for written, but not a stranger's", async () => {
  const folder = folderWith({ 'a.mov': withSound() });
  const runner = new JobRunner(kiln, new SharedFolder(folder), { memoryBudget: 2 ** 30 });
  const job = parseJob({
    version: 1,
    input: 'a.mov',
    output: 'b.mp4',
    recipe: { version: 1, steps: [] },
    options: { frameRate: 12.5 },
  });
  expect(await runner.run(job, false, false)).toEqual(await runner.run(job, true, false));
  expect(numbersOf(join(folder, 'b.mp4'))).toEqual([0, 2, 4, 6, 8, 10]);
  copyFileSync(join(folder, 'a.mov'), join(folder, 'b.mp4'));
  await expect(runner.run(job, true, false)).rejects.toMatchObject({ code: 'file-exists' });
  expect(filesIn(folder)).toEqual(['a.mov', 'b.mp4']);
});

test('a step that reads earlier frames has them as a flag', () => {
  const { cwd, run } = inFolder({ 'a.y4m': Y4M });
  for (const output of ['b.y4m', 'b.gif']) {
    run(`apply a.y4m --blend-frames 75% -o ${output}`);
    // A ramp comes out late, by three frames in the end.
    expect(numbersOf(join(cwd, output))).toEqual(upTo(12).map((i) => Math.round(i - 3 * (1 - 0.75 ** i))));
  }
});
