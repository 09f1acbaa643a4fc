import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { maskFrom, pixelsOf } from '../support/masks.js';

const kiln = await engineFor('cpu');
const within = (x, y, left, top, width, height) => x >= left && x < left + width && y >= top && y < top + height;
/** A block, a bar, and a speck that touches the bar's corner. */
const SHAPES = maskFrom(
  40,
  30,
  (x, y) => within(x, y, 4, 3, 11, 9) || within(x, y, 20, 20, 15, 4) || (x === 35 && y === 24),
);

async function setUp(levels) {
  const cwd = temporaryFolder();
  await kiln.fromPixels(pixelsOf(SHAPES, levels)).save(join(cwd, 'in.png'));
  return { cwd, regions: (...args) => runKiln(['regions', 'in.png', '--backend', 'cpu', ...args], { cwd }) };
}

test('prints a table, or JSON', async () => {
  const { regions } = await setUp();
  expect(regions().stdout.split('\n')).toEqual([
    'in.png: 40×30, 2 regions',
    '',
    'label  area   x   y  width  height  centroid x  centroid y',
    '    1    99   4   3     11       9         9.0         7.0',
    '    2    61  20  20     16       5        27.1        21.5',
    '',
  ]);
  expect(JSON.parse(regions('--json', '--connectivity', '4', '--min-area', '2', '--max-area', '98').stdout)).toEqual({
    file: 'in.png',
    width: 40,
    height: 30,
    regions: [{ label: 1, area: 60, x: 20, y: 20, width: 15, height: 4, centroid: [27, 21.5] }],
  });
  expect(regions('--threshold', '1')).toMatchObject({ status: 0, stdout: 'in.png: 40×30, 0 regions\n' });
});

test('draws on the picture, moved as the mask was', async () => {
  const { cwd, regions } = await setUp([200, 60]);
  expect(regions('--invert', '--flip', 'horizontal', '-o', 'out.png').status).toBe(0);
  const { data } = await (await kiln.open(join(cwd, 'out.png'))).pixels();
  const colorAt = (x, y) => [...data.subarray(4 * (40 * y + x)).subarray(0, 3)].join();
  const alongTheBlock = [23, 24, 25, 30, 36].map((x) => colorAt(x, 7));
  expect(alongTheBlock).toEqual(['200,200,200', '0,230,90', '60,60,60', '255,40,90', '0,230,90']);
  expect(regions('-o', 'out.png')).toMatchObject({ status: 1, stderr: expect.stringContaining('add --overwrite') });
});

test.each([
  [['--connectivity', '6'], 2, 'connectivity must be 4 or 8, got 6'],
  [['--min-area', 'big'], 2, 'minArea must be a whole number'],
  [['--reverse'], 2, "unknown option '--reverse'"],
  [['--max-regions', '1'], 1, 'the mask has 2 regions, over 1'],
])('refuses %j, and writes nothing', async (args, status, message) => {
  const { cwd, regions } = await setUp();
  expect(regions(...args, '-o', 'out.png')).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(cwd, 'out.png'))).toBe(false);
});
