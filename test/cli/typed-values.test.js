import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { stepOf } from '../../src/cli/flags/step-flags.ts';
import { numberIn } from '../../src/cli/flags/values.ts';
import { listOperations } from '../../src/node/index.ts';
import { runKiln } from '../support/cli.js';
import { folderWith, grayFile } from '../support/folders.js';
import { noise } from '../support/images.js';

const operationNamed = (op) => listOperations().find(({ name }) => name === op);
const read = (op, text) => stepOf(operationNamed(op), text);

test.each([
  ['resize', '800x600', { width: 800, height: 600 }],
  ['resize', '800 X 600px,Fit=inside', { width: 800, height: 600, fit: 'inside' }],
  ['resize', '800px×600px', { width: 800, height: 600 }],
  ['resize', '800x', { width: 800 }],
  ['resize', 'x600', { height: 600 }],
  ['resize', '64px', { width: 64 }],
  ['resize', '50%', { scale: 0.5 }],
  ['resize', 'height=150%,enlarge=FALSE', { scale: 1.5, enlarge: false }],
  ['crop', '30x20,x=5px', { width: 30, height: 20, x: 5 }],
  ['crop', '30x20+5+0', { width: 30, height: 20, x: 5, y: 0 }],
  ['rotate', '90deg', { degrees: 90 }],
  ['hueRotate', '-30 °', { degrees: -30 }],
  ['saturate', '110%', { amount: 1.1 }],
  ['bilateral', '3PX,sigma-color=10%', { radius: 3, sigmaColor: 0.1 }],
  ['convolve', '0.5 0 0.5', { kernel: [[0.5, 0, 0.5]] }],
  ['convolve', '0,5,0', { kernel: [[0, 5, 0]] }],
  ['convolve', '1, 2, 1', { kernel: [[1, 2, 1]] }],
  ['convolve', '1,2,1, 2,4', undefined],
  ['convolve', '0,5 0 0,5', undefined],
  ['convolve', '1,5e-1 0 1', undefined],
  ['convolve', '0,5, 0, 0,5', undefined],
  ['inRange', 'min=0.5 0 0,max=1, 1, 0.5', { min: [0.5, 0, 0], max: [1, 1, 0.5] }],
  ['inRange', 'min=0.5,0,0,max=[1, 1, 0.5]', { min: [0.5, 0, 0], max: [1, 1, 0.5] }],
  ['inRange', 'min=0,5 0 0', undefined],
  ['curves', '0,0 / 1,1', { points: [0, 1].map((it) => [it, it]) }],
  ['curves', '0 0 / 0,5 0,7 / 1 1', undefined],
])('%s reads %j', (op, text, parameters) => {
  if (parameters) expect(read(op, text)).toEqual({ op, ...parameters });
  else expect(() => read(op, text)).toThrow(/"\d,\d\S*" in .* may be one number or two/);
});

test('other flags take their units too', () => {
  const typed = [
    ['ms', '40ms'],
    ['ms', '0.25s'],
    ['factor', '2x'],
    ['factor', '50%'],
    ['quality', '80%'],
    ['px', '3%'],
  ];
  expect(typed.map(([unit, text]) => numberIn(unit)(text))).toEqual([40, 250, 2, 0.5, 80, '3%']);
});

test('the command does what such values say', () => {
  const cwd = folderWith({ 'in.ppm': grayFile(100, 9, 4) });
  const steps = '--resize 50%,filter=NEAREST --rotate 90deg --flip Vertical --brightness 150% --backend CPU';
  expect(runKiln(['apply', 'in.ppm', ...steps.split(' '), '-o', 'out.ppm'], { cwd }).stderr).toBe('');
  expect(readFileSync(join(cwd, 'out.ppm'))).toEqual(grayFile(150, 2, 5));
});

test('flags take several images, and leave out those that are optional', () => {
  const cwd = folderWith({ 'in.ppm': 100, 'a.ppm': 30, 'b.ppm': 200, 'large.ppm': grayFile(0, 19, 14) });
  const apply = (steps) => runKiln(['apply', 'in.ppm', ...steps.split(' '), '-o', 'out.ppm', '--overwrite'], { cwd });
  const steps = '--combine a.ppm,mode=subtract --mix a.ppm,amount=50% --join-channels green=a.ppm,blue=b.ppm';
  expect(apply(steps).stderr).toBe('');
  expect([...readFileSync(join(cwd, 'out.ppm')).subarray(-3)]).toEqual([50, 30, 200]);
  expect(apply('--mix a.ppm,mask=large.ppm').stderr).toMatch(/mix: mask must be .* got 19×14/);
});

test('a scale is that of the whole picture, where the decoder shrinks it', async () => {
  const photo = sharp({ create: { width: 1001, height: 600, channels: 3, background: 'gray' } });
  const cwd = folderWith({ 'in.jpg': await photo.jpeg().toBuffer() });
  for (const filter of ['lanczos3', 'area']) {
    const args = [
      'apply',
      'in.jpg',
      '--resize',
      `10%,filter=${filter}`,
      '--shrink-on-load',
      '--format',
      'ppm',
      '-o',
      '-',
    ];
    expect(runKiln(args, { cwd }).stdout).toMatch(/^P6\s100 60\s/);
  }
});

test('the decoder does not shrink for a resize without antialiasing', async () => {
  const { data, width, height } = noise(256, 128);
  const cwd = folderWith({
    'in.jpg': await sharp(data, { raw: { width, height, channels: 4 } })
      .jpeg()
      .toBuffer(),
  });
  const args = 'apply in.jpg --resize 16,filter=bilinear,antialias=false'.split(' ');
  runKiln([...args, '-o', 'whole.ppm'], { cwd });
  runKiln([...args, '--shrink-on-load', '-o', 'shrunk.ppm'], { cwd });
  expect(readFileSync(join(cwd, 'shrunk.ppm'))).toEqual(readFileSync(join(cwd, 'whole.ppm')));
});

test.each([
  ['--convolve', '0,5 0 0,5', 'write 0.5 for one, or 0 5 for two'],
  ['--gaussian-blur', '50%', 'sigma must be a number from 0 to 1000, got "50%"'],
  ['--saturate', '3px', 'got "3px"'],
  ['--resize', '50%x25%', 'one share for both sides, got 50% and 25%'],
  ['--resize', '20,scale=2', 'got both'],
])('%s %j is refused', (flag, text, message) => {
  const { status, stderr } = runKiln(['apply', 'in.ppm', flag, text, '-o', 'out.ppm'], {
    cwd: folderWith({ 'in.ppm': 1 }),
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
