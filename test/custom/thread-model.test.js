import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runCommand } from '../support/cli.js';

function linesPrintedBy(example) {
  const { status, stdout, stderr } = runCommand(process.execPath, [join(ROOT, 'examples', example)]);
  expect(status, stderr).toBe(0);
  return stdout.trimEnd().split('\n');
}

test('the order lines are priced', () => {
  expect(linesPrintedBy('order-lines.mjs')).toEqual([
    '3 × product 205: 0.30',
    '1 × product 317: 450.50',
    '12 × product 101: 239.88',
  ]);
});

test('the colours are multiplied', () => {
  const products = linesPrintedBy('multiply-colors.mjs').map((line) => line.split(' = ')[1]);
  expect(products).toEqual(['0.25,0.5,0.75,1', '0.5,0.25,0.125,1', '0,0.125,0,0.25']);
});

test("every thread's ids follow the manual's formulas", () => {
  const size = [4, 3, 2];
  const wanted = Array.from({ length: 8 * 9 * 4 }, (_, i) => {
    const global = [i % 8, Math.floor(i / 8) % 9, Math.floor(i / 72)];
    const group = global.map((id, axis) => Math.floor(id / size[axis]));
    const local = global.map((id, axis) => id % size[axis]);
    return `global ${global}  workgroup ${group}  local ${local}  index ${(local[2] * 3 + local[1]) * 4 + local[0]}`;
  });
  expect(linesPrintedBy('thread-ids.mjs')).toEqual(wanted);
});
