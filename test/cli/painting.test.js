import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kiln } from '../api/files/support.js';
import { PLAIN } from '../api/painting/svg-suite.js';
import { runKiln } from '../support/cli.js';
import { folderWith, grayFile } from '../support/folders.js';
import { inkOf, pixelAt } from '../support/ink.js';

const FILES = { 'logo.svg': PLAIN, 'photo.ppm': grayFile(50, 40, 30) };

async function outputOf(args, cwd) {
  const { status, stderr, bytes } = runKiln([...args, '-o', '-'], { cwd });
  expect([status, stderr]).toEqual([0, '']);
  return (await kiln.open(bytes)).pixels();
}

test('--svg asks for SVG, as an input and as a layer', async () => {
  const cwd = folderWith(FILES);
  const layering = ['apply', 'photo.ppm', '--backend', 'cpu', '--composite', 'logo.svg'];
  expect(runKiln([...layering, '-o', '-'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--svg'),
  });
  const marked = await outputOf([...layering, '--svg', '40'], cwd);
  expect([9, 10, 19, 20].map((x) => pixelAt(marked, x, 19)[2])).toEqual([50, 255, 255, 50]);

  expect(runKiln(['apply', '*.svg', '--backend', 'cpu', '--svg', 'x8', '-o', 'out/'], { cwd }).status).toBe(0);
  expect(inkOf(await (await kiln.open(join(cwd, 'out/logo.png'))).pixels())).toEqual({
    left: 4,
    top: 0,
    right: 8,
    bottom: 8,
  });
  expect(runKiln(['apply', 'logo.svg', '--svg', '-o', 'logo.y4m'], { cwd }).stderr).toMatch(/SVG.*only as a still/);
  expect(runKiln([...layering, '--svg', 'big', '-o', '-'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('800x600'),
  });
});

test('--draw-shapes takes JSON or its file, and says where a mistake lies', async () => {
  const shapes = '[{"rectangle":{"x":2,"y":3,"width":4,"height":5}}]';
  const cwd = folderWith({ ...FILES, 'shapes.json': `\ufeff${shapes}\r\n` });
  const drawing = ['apply', 'photo.ppm', '--backend', 'cpu', '--draw-shapes'];
  for (const value of [shapes, 'shapes.json']) {
    const pixels = await outputOf([...drawing, `${value},fill=white`], cwd);
    expect([1, 2, 5, 6].map((x) => pixelAt(pixels, x, 3)[0])).toEqual([50, 255, 255, 50]);
  }
  expect(runKiln([...drawing, '[{circle:[1,2]}]', '-o', '-'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--draw-shapes: line 1, column 3: .*double quotes/),
  });
});

test('kiln text draws what fromText does', async () => {
  const pixels = await outputOf(['text', 'a <b> c', '--size', '20px', '--width', '60', '--align', 'Center', '--bold']);
  const image = await kiln.fromText('a <b> c', { size: 20, width: 60, align: 'center', bold: true });
  expect(pixels).toEqual(await image.pixels());
});
