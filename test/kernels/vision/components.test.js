import { describe, expect, test } from 'vitest';
import { findRegions } from '../../../src/vision/index.ts';
import { fromPixels } from '../../reference/image.js';
import { floodFill } from '../../reference/masks.js';
import { canny, dropRegions, fillHoles } from '../../reference/operations/masks.js';
import { describeBackends, hardwareEngine, plainDevice, withEngine } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { paint, seededRandom } from '../../support/images.js';
import { chessboard, maskFrom, pixelsOf, randomMask, spiral } from '../../support/masks.js';

/** A workgroup's tile is 128×64 pixels, and a word has 32. */
const SIDES = [1, 2, 31, 32, 33, 63, 64, 65, 127, 128, 129, 200, 259];

function* randomMasks(count, seed) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  // Regions are at their most tangled near 0.41 with eight neighbours, and near 0.59 with four.
  for (let i = 0; i < count; i++)
    yield randomMask(pick(SIDES), pick(SIDES), pick([0.1, 0.41, 0.59, 0.9]), seed + i, pick([1, 1, 1, 4, 32]));
}

const PATTERNS = {
  'an empty mask': maskFrom(130, 66, () => false),
  'a full mask': maskFrom(257, 129, () => true),
  'a chessboard, whose regions take a second trip': chessboard(259, 131),
  'a spiral that fills the frame': spiral(643, 387),
  'a comb that is joined at the bottom': maskFrom(400, 140, (x, y) => x % 2 === 0 || y === 139),
  'diagonals through the corners of tiles': maskFrom(300, 200, (x, y) => (x - y) % 64 === 0 || (x + y) % 64 === 63),
};

async function expectRegions(kiln, mask, connectivity) {
  const { regions, labels } = await findRegions(kiln.fromPixels(pixelsOf(mask)), { connectivity });
  const expected = floodFill(mask, connectivity);
  const trial = `${mask.width}×${mask.height}, ${connectivity} neighbours`;
  expect(
    (await labels.read()).findIndex((label, i) => label !== expected.labels[i]),
    trial,
  ).toBe(-1);
  // This is far quicker than a deep comparison.
  expect(JSON.stringify(regions) === JSON.stringify(expected.regions), trial).toBe(true);
}

async function expectAsReference(kiln, pixels, name, spec, parameters) {
  const image = kiln.fromPixels(pixels);
  const expected = spec.reference(fromPixels(await image.pixels()), parameters);
  expectPixels(await image[name](parameters).pixels(), expected, { exact: true });
}

describeBackends('findRegions agrees with a flood fill', (kiln) => {
  test('on random masks', async () => {
    for (const mask of randomMasks(40, 1)) for (const neighbours of [4, 8]) await expectRegions(kiln, mask, neighbours);
  });

  test.each(Object.keys(PATTERNS))('on %s', async (name) => {
    for (const neighbours of [4, 8]) await expectRegions(kiln, PATTERNS[name], neighbours);
  });

  test('where the sums of coordinates pass 32 bits', async () => {
    for (const [width, height] of [
      [140_000, 3],
      [3, 140_000],
    ]) {
      const { regions } = await findRegions(kiln.fromPixels(pixelsOf(maskFrom(width, height, () => true))));
      const centroid = [(width - 1) / 2, (height - 1) / 2];
      expect(regions).toEqual([{ label: 1, area: 420_000, x: 0, y: 0, width, height, centroid }]);
    }
  });
});

test('the spiral is one line', () => {
  expect(floodFill(PATTERNS['a spiral that fills the frame'], 4).regions).toHaveLength(1);
});

describe('in the form that a card runs', async () => {
  const kiln = await hardwareEngine();
  test('findRegions', () => expectRegions(kiln, randomMask(301, 150, 0.41, 5), 8));
});

// A software driver starts workgroups in order. This deals their places out backwards instead.
test('labels do not depend on the order of the workgroups', async () => {
  const device = await plainDevice();
  const compile = device.createShaderModule.bind(device);
  const reversed = [];
  device.createShaderModule = ({ label, code }) => {
    if (!/unite|roots|measure/.test(label)) return compile({ label, code });
    const backwards = code
      .replace('fn main(', 'fn main(@builtin(num_workgroups) all_groups: vec3u, ')
      .replace('workgroupAt(workgroup)', '(all_groups.xy - 1 - workgroup.xy)')
      .replace('threadAt(id)', '(all_groups.xy * vec2u(WORKGROUP_X, WORKGROUP_Y) - 1 - id.xy)');
    if (backwards.includes('all_groups.xy')) reversed.push(label);
    return compile({ label, code: backwards });
  };
  await withEngine({ backend: 'gpu', device }, async (kiln) => {
    for (const mask of [spiral(400, 300), randomMask(400, 300, 0.41, 9)]) await expectRegions(kiln, mask, 8);
  });
  device.destroy();
  expect(new Set(reversed).size).toBe(5);
});

describeBackends('cleaning agrees with a flood fill', (kiln) => {
  test('on random masks', async () => {
    for (const [i, mask] of [...randomMasks(12, 2)].entries()) {
      const connectivity = i % 2 ? 4 : 8;
      const areas = { minArea: 3, maxArea: 2000, connectivity };
      await expectAsReference(kiln, pixelsOf(mask), 'dropRegions', dropRegions, areas);
      await expectAsReference(kiln, pixelsOf(mask), 'fillHoles', fillHoles, { connectivity });
    }
  });

  test('a long hole is filled only while it is closed, and no larger than maxArea', async () => {
    const gaps = spiral(301, 151);
    const closed = { ...gaps, bits: gaps.bits.with(301, 1) };
    const area = closed.bits.filter((bit) => !bit).length;
    const filledArea = async (mask, options) =>
      (await findRegions(kiln.fromPixels(pixelsOf(mask)).fillHoles(options))).regions[0].area;
    expect(await filledArea(closed)).toBe(301 * 151);
    expect(await filledArea(closed, area)).toBe(301 * 151);
    expect(await filledArea(closed, area - 1)).toBe(301 * 151 - area);
    expect(await filledArea(gaps)).toBe(301 * 151 - area - 1);
  });

  test('a range with no areas in it is refused', () =>
    expectKilnError(
      () => kiln.fromPixels(pixelsOf(chessboard(2, 2))).dropRegions({ minArea: 5, maxArea: 4 }),
      'invalid-parameter',
      'dropRegions: maxArea must be at least minArea, 5, got 4',
    ));
});

describeBackends('canny', (kiln) => {
  test('follows a faint spiral all the way from one strong spot, and drops it with none', async () => {
    const faint = pixelsOf(spiral(389, 261, 4), [100, 120]);
    const options = { low: 0.2, high: 0.6 };
    const edgePixels = (pixels) =>
      kiln
        .fromPixels(pixels)
        .canny(options)
        .toArray({ channels: 'red' })
        .reduce('sum')
        .then((sum) => sum / 255);
    expect(await edgePixels(faint)).toBe(0);
    faint.data[3 * 389 + 50] = 160;
    expect(await edgePixels(faint)).toBeGreaterThan((389 * 261) / 5);
    await expectAsReference(kiln, faint, 'canny', canny, options);
  });

  test.each(['l1', 'l2'])('breaks ties as its reference does, with the %s norm', async (norm) => {
    for (const mask of randomMasks(6, 3)) {
      await expectAsReference(kiln, pixelsOf(mask, [90, 110]), 'canny', canny, { low: 0.1, high: 0.3, norm });
    }
  });

  test('takes NaN for black, and clamps what is out of range', async () => {
    const halves = (left, right) => paint(8, 4, (x) => [...Array(3).fill(x < 4 ? left : right), 1], 'f32');
    const expected = canny.reference(fromPixels(halves(0, 1)), {});
    expectPixels(await kiln.fromPixels(halves(NaN, Infinity)).canny().pixels(), expected, { exact: true });
  });
});
