import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findContours } from '../../src/vision/index.ts';
import { floodFill } from '../reference/masks.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';
import { paint } from '../support/images.js';
import { chessboard, maskFrom, pixelsOf, randomMask, spiral } from '../support/masks.js';

/**
 * By flood fill: there is a contour wherever a region meets an area of background, and its points are the region's
 * pixels beside that area. Each area but the outside is a hole in the region just above its first pixel.
 */
function bordersOf(mask) {
  const isSet = (x, y) => x > 0 && x <= mask.width && mask.bits[(y - 1) * mask.width + x - 1] === 1;
  const { width, height, bits } = maskFrom(mask.width + 2, mask.height + 2, isSet);
  const regions = floodFill({ width, height, bits }, 8).labels;
  const areas = floodFill({ width, height, bits: bits.map((bit) => 1 - bit) }, 4).labels;
  const borders = new Map();
  for (const at of [...bits.keys()].filter((it) => bits[it])) {
    for (const beside of [at - width, at - 1, at + 1, at + width].filter((it) => !bits[it])) {
      const key = `${regions[at]} ${areas[beside]}`;
      if (!borders.has(key)) borders.set(key, { region: regions[at], area: areas[beside], points: new Set() });
      borders.get(key).points.add(`${(at % width) - 1},${Math.floor(at / width) - 1}`);
    }
  }
  const holderOf = (area) => regions[areas.indexOf(area) - width];
  const outsideOf = (region) => areas[regions.indexOf(region) - width];
  const nameOf = (border) => border && [...border.points].sort().join(' ');
  return Array.from(borders.values(), (border) => {
    const hole = border.area !== outsideOf(border.region);
    const parent = hole ? `${border.region} ${outsideOf(border.region)}` : `${holderOf(border.area)} ${border.area}`;
    return `${hole} ${nameOf(border)} in ${nameOf(borders.get(parent))}`;
  });
}

async function expectContours(kiln, mask) {
  const contours = await findContours(kiln.fromPixels(pixelsOf(mask)));
  const names = contours.map(({ points }) => [...new Set(points.map(String))].sort().join(' '));
  const described = contours.map(({ hole, parent }, i) => `${hole} ${names[i]} in ${names[parent]}`);
  expect(described.sort()).toEqual(bordersOf(mask).sort());
  const isWalk = ({ points, hole, parent }, index) => {
    const steps = points.map((point, i) => [...point, ...points[(i + 1) % points.length]]);
    const clockwiseArea = steps.reduce((sum, [x, y, u, v]) => sum + x * v - u * y, 0);
    const isJoined = steps.every(
      ([x, y, u, v]) => Math.max(Math.abs(u - x), Math.abs(v - y)) === Math.min(1, steps.length - 1),
    );
    const neverRepeats = new Set(steps.map(String)).size === steps.length;
    return isJoined && neverRepeats && hole === clockwiseArea > 0 && parent < index;
  };
  expect(contours.filter((contour, i) => !isWalk(contour, i))).toEqual([]);
}

describeBackends('findContours', (kiln) => {
  test('traces the borders that flood fill finds, on random masks', () => {
    const width = fc.oneof(fc.integer({ min: 1, max: 100 }), fc.constantFrom(31, 32, 33, 64));
    const rest = [
      fc.integer({ min: 1, max: 30 }),
      fc.constantFrom(0.2, 0.45, 0.6, 0.85),
      fc.nat(),
      fc.constantFrom(1, 1, 3),
    ];
    return checkProperty(fc.tuple(width, ...rest), (args) => expectContours(kiln, randomMask(...args)), 40);
  });

  test.each([
    ['a spiral', spiral(130, 41)],
    ['a chessboard', chessboard(33, 9)],
    ['nested rings', maskFrom(40, 40, (x, y) => Math.min(x, y, 39 - x, 39 - y) % 2 === 0)],
    ['nothing', maskFrom(32, 3, () => false)],
    ['everything', maskFrom(32, 3, () => true)],
  ])('traces %s', (_, mask) => expectContours(kiln, mask));

  test('goes anticlockwise from the first pixel, and takes NaN for background', async () => {
    const levels = [1, 1, Number.NaN, 1, 1, 0];
    const mask = kiln.fromPixels(paint(3, 2, (x, y) => [...Array(3).fill(levels[3 * y + x]), 1], 'f32'));
    const [{ points, ...rest }, ...others] = await findContours(mask);
    expect([points.join(' '), rest, others]).toEqual(['0,0 0,1 1,1 1,0', { hole: false, parent: -1 }, []]);
  });
});

test('turnsOnly leaves out just the points that lie straight between their neighbours', async () => {
  const mask = (await engineFor('cpu')).fromPixels(pixelsOf(randomMask(70, 40, 0.5, 3, 2)));
  for (const image of [mask, mask.resize({ scale: 0.5, filter: 'nearest' })]) {
    const turns = (point, i, all) =>
      all.length < 3 || point.some((it, axis) => 2 * it !== all.at(i - 1)[axis] + all[(i + 1) % all.length][axis]);
    const wanted = (await findContours(image)).map((it) => ({ ...it, points: it.points.filter(turns) }));
    expect(await findContours(image, { turnsOnly: true })).toEqual(wanted);
  }
});

test('findContours refuses millions of contours, and takes exactly maxPoints', async () => {
  const kiln = await engineFor('cpu');
  const data = new Uint8Array(4001 * 3000).map((_, i) => 255 * (i % 2));
  const board = kiln.fromPixels({ width: 4001, height: 3000, channels: 1, data });
  await expectKilnError(() => findContours(board), 'too-large', 'over 4000000 points', 'maxPoints');
  const square = kiln.fromPixels(pixelsOf(maskFrom(4, 4, () => true)));
  expect(await findContours(square, { maxPoints: 12 })).toHaveLength(1);
  await expectKilnError(() => findContours(square, { maxPoints: 11 }), 'too-large');
});
