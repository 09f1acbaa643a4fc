// Watermarks, round corners and shadows, beyond what every-operation.test.js tries.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { composite, dropShadow } from '../reference/operations/layers.js';
import { describeBackends, engineFor, tiledEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { channelOf, flat, noise } from '../support/images.js';

const cpu = await engineFor('cpu');
const [BLACK, WHITE] = [0, 255].map((level) => [level, level, level, 255]);
const GRAVITIES = ['center', 'top', 'right', 'bottom', 'left', 'top-left', 'top-right', 'bottom-left', 'bottom-right'];

/** The left, top, right and bottom edges of all that is not black. */
function edgesOfInk(pixels) {
  const places = channelOf(pixels, 0).flatMap((level, i) => (level > 0 ? [i] : []));
  const [columns, rows] = [places.map((i) => i % pixels.width), places.map((i) => Math.floor(i / pixels.width))];
  return [Math.min(...columns), Math.min(...rows), Math.max(...columns) + 1, Math.max(...rows) + 1];
}

async function expectLayer(kiln, source, layer, placement, options) {
  const image = kiln.fromPixels(source).composite({ ...placement, image: kiln.fromPixels(layer) });
  const expected = composite.reference(fromPixels(source), { ...placement, image: fromPixels(layer) });
  expectPixels(await image.pixels(), expected, options);
}

describeBackends('a watermark', (kiln) => {
  test.each([
    [200, 100, [145, 70, 195, 95]],
    [100, 200, [70, 182, 95, 195]],
    [400, 40, [378, 28, 398, 38]],
  ])('from one recipe keeps its share and its corner on %i×%i', async (width, height, edges) => {
    const recipe = [{ op: 'composite', image: 'logo', gravity: 'bottom-right', margin: '5%', scale: 0.25 }];
    const inputs = { logo: kiln.fromPixels(flat(40, 20, WHITE)) };
    const image = kiln.fromPixels(flat(width, height, BLACK)).apply(recipe, { inputs });
    expect(edgesOfInk(await image.pixels())).toEqual(edges);
  });

  test('lies where the formula says, once or as tiles', () => {
    const [side, offset] = [fc.integer({ min: 1, max: 40 }), fc.integer({ min: -70, max: 70 })];
    const length = fc.oneof(fc.nat(50), fc.constantFrom('0%', '12.5%', '100%'));
    const gravity = fc.constantFrom(...GRAVITIES);
    const placement = fc.record({ gravity, margin: length, gap: length, tile: fc.boolean(), x: offset, y: offset });
    return checkProperty(
      fc.tuple(side, side, side, side, placement),
      ([width, height, across, down, placement]) =>
        expectLayer(kiln, noise(width, height), noise(across, down, { translucent: true, seed: 2 }), placement),
      40,
    );
  });
});

test.each([
  ['cpu', () => cpu, 1500],
  ['gpu', tiledEngine, 451],
])('tiles of a layer meet across the tiles of a plan (%s)', async (_, engine, width) => {
  const placement = { tile: true, gap: 5, gravity: 'center', x: 1e9 };
  await expectLayer(await engine(), noise(width, 203), noise(37, 23, { translucent: true }), placement);
});

test('thousands of tiles are one pass, and a placed layer is still a sprite', () => {
  const [image, logo] = [cpu.fromPixels(noise(300, 200)), cpu.fromPixels(noise(3, 2, { translucent: true }))];
  expect(image.composite({ image: logo, tile: true }).explain().passes).toHaveLength(1);
  const { changes } = image.composite({ image: logo, gravity: 'right', margin: 10 }).node.step;
  expect(changes).toEqual({ x: 287, y: 99, width: 3, height: 2 });
});

describeBackends('frames', (kiln) => {
  test.each([16, 101])('a radius of a half leaves a circle of a square of %i', async (side) => {
    const round = kiln.fromPixels(flat(side, side, WHITE)).roundCorners('50%');
    const alphas = channelOf(await round.pixels(), 3);
    expect(alphas.reduce((sum, alpha) => sum + alpha / 255, 0) / side ** 2).toBeCloseTo(Math.PI / 4, 2);
    expect(alphas.toReversed()).toEqual(alphas);
    expect(new Set(alphas).size).toBeGreaterThan(5);
  });

  test('a wide shadow matches its formula, and has faded before the edge of the canvas', async () => {
    const [source, parameters] = [noise(40, 30), { blur: '30%', x: 3, y: 0, opacity: 1 }];
    const pixels = await kiln.fromPixels(source).dropShadow(parameters).pixels();
    expect([pixels.width, pixels.height]).toEqual([40 + 2 * 27, 30 + 2 * 27]);
    expectPixels(pixels, dropShadow.reference(fromPixels(source), parameters), { weighted: true, tolerance: 2 / 255 });
    expect(Math.max(...channelOf(pixels, 3).slice(0, pixels.width))).toBeLessThanOrEqual(1);
  });
});

test.each([
  [{ op: 'roundCorners', radius: -1 }, 'invalid-parameter', 'radius must be pixels from 0'],
  [{ op: 'roundCorners', radius: '101%' }, 'invalid-parameter', 'got "101%"'],
  [{ op: 'roundCorners', radius: '2,5%' }, 'invalid-parameter', 'such as "5%"'],
  [{ op: 'composite', image: 'logo', margin: '-1%' }, 'invalid-parameter', 'margin must be'],
  [{ op: 'composite', image: 'logo', gravity: 'attention' }, 'invalid-parameter', 'bottom-right, got'],
  [{ op: 'dropShadow', x: 1e6 }, 'too-large', 'a side can be at most'],
  [{ op: 'dropShadow', x: 1e5, y: 1e5 }, 'too-large', 'maxPixels'],
])('%j is refused', (step, code, message) => {
  const image = cpu.fromPixels(noise(3, 3));
  return expectKilnError(() => image.apply([step], { inputs: { logo: image } }), code, step.op, message);
});
