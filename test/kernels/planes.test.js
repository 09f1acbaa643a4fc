// Planes of u32 hold counts and labels, so no value may pass through a float on its way.

import { describe, expect, test } from 'vitest';
import { sourceNode } from '../../src/graph/nodes.ts';
import { planeOf } from '../../src/graph/types.ts';
import { createEngine } from '../../src/node/index.ts';
import { lowerOperation } from '../../src/operations/registry.ts';
import { engineFor } from '../support/engines.js';
import { seededRandom } from '../support/images.js';

const [WIDTH, HEIGHT] = [203, 101];
const random = seededRandom(3);
const LABELS = Uint32Array.from({ length: WIDTH * HEIGHT }, () => random() * 2 ** 32);

const clamp = (value, size) => Math.min(size - 1, Math.max(0, value));
const labelAt = (x, y) => LABELS[clamp(y, HEIGHT) * WIDTH + clamp(x, WIDTH)];

function ranked(radius, share) {
  const side = 2 * radius + 1;
  return (x, y) =>
    new Uint32Array(side * side)
      .map((_, i) => labelAt(x + (i % side) - radius, y + Math.floor(i / side) - radius))
      .sort()[share * (side * side - 1)];
}

const CASES = [
  ['flip', 'horizontal', (x, y) => labelAt(WIDTH - 1 - x, y)],
  ['rotate', 90, (x, y) => labelAt(y, HEIGHT - 1 - x)],
  ['crop', { x: 3, y: 5, width: 150, height: 90 }, (x, y) => labelAt(x + 3, y + 5)],
  ['erode', 1, ranked(1, 0)],
  ['dilate', 4, ranked(4, 1)],
  ['median', 1, ranked(1, 0.5)],
  ['median', 2, ranked(2, 0.5)],
  ['median', 5, ranked(5, 0.5)],
];

const gpu = await engineFor('gpu');

describe.each([
  ['cpu', await engineFor('cpu')],
  ['gpu', gpu],
  ['gpu, in tiles', await createEngine({ backend: 'gpu', device: gpu.device, memoryBudget: 2 ** 17 })],
])('a plane of u32 keeps every bit (%s)', (_, kiln) => {
  const { session } = kiln.fromPixels({ width: 1, height: 1, data: new Uint8Array(4) });

  test.each(CASES)('%s %j', async (op, parameters, expectedAt) => {
    const node = lowerOperation(sourceNode(planeOf({ width: WIDTH, height: HEIGHT }, 'u32'), LABELS), op, parameters);
    const { width, height } = node.type;
    const result = new Uint32Array(width * height);
    await session.request(op, () => ({ targets: [{ node, into: new Uint8Array(result.buffer) }], finish() {} }));
    expect(result.findIndex((label, i) => label !== expectedAt(i % width, Math.floor(i / width)))).toBe(-1);
  });
});
