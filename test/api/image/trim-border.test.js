import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPixels, generate, pixelAt, premultiplied } from '../../reference/image.js';
import { describeBackends, engineFor, hardwareEngine, tiledEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { FORMATS, flat, grayRow, noise, paint, seededRandom } from '../../support/images.js';

const WHITE = [1, 1, 1, 1];

function boundsOfContent(image, tolerance) {
  const weighted = premultiplied(image);
  const corner = pixelAt(weighted, 0, 0);
  const [columns, rows] = [new Set(), new Set()];
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      if (pixelAt(weighted, x, y).every((value, i) => Math.abs(value - corner[i]) <= tolerance)) continue;
      columns.add(x);
      rows.add(y);
    }
  }
  if (rows.size === 0) return { x: 0, y: 0, width: image.width, height: image.height };
  const [x, y] = [Math.min(...columns), Math.min(...rows)];
  return { x, y, width: Math.max(...columns) + 1 - x, height: Math.max(...rows) + 1 - y };
}

function framed(width, height, region, inside, outside = () => WHITE) {
  const holds = (x, y) => x >= region.x && x < region.x + region.width && y >= region.y && y < region.y + region.height;
  return paint(width, height, (x, y) => (holds(x, y) ? inside : outside)(x, y));
}

async function regionOf(kiln, source, options) {
  return (await kiln.fromPixels(source).trimBorder(options)).region;
}

describeBackends('trimBorder', (kiln) => {
  test('keeps exactly the bounds of what differs from the corner', () => {
    const sizes = [fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 30 })];
    return checkProperty(
      fc.tuple(...sizes, fc.constantFrom(...FORMATS), fc.nat()),
      async ([width, height, format, seed]) => {
        const random = seededRandom(seed);
        const speck = () => [random(), random(), random(), random()];
        const colorAt = () => (random() < 3 / (width * height) ? speck() : [0.6, 0.3 + 0.1 * random(), 0.2, 0.9]);
        const source = paint(width, height, colorAt, format);
        const { image, region } = await kiln.fromPixels(source).trimBorder({ tolerance: 0.15 });
        const reference = fromPixels(source);
        expect(region).toEqual(boundsOfContent(reference, 0.15));
        const expected = generate({ ...region, format }, (x, y) => pixelAt(reference, region.x + x, region.y + y));
        expectPixels(await image.pixels(), expected, { exact: true });
      },
    );
  });

  test('takes all transparent pixels for one colour', async () => {
    const [region, random] = [{ x: 3, y: 5, width: 7, height: 2 }, seededRandom(1)];
    const source = framed(
      20,
      9,
      region,
      () => [0, 0, 0, 1],
      () => [random(), random(), random(), 0],
    );
    expect(await regionOf(kiln, source, { tolerance: 0 })).toEqual(region);
    expect(await regionOf(kiln, source, { background: 'transparent' })).toEqual(region);
  });

  test('takes a given colour where the content reaches the corner, in any colour space', async () => {
    const region = { x: 0, y: 0, width: 4, height: 3 };
    const image = kiln.fromPixels(
      framed(
        9,
        9,
        region,
        () => WHITE,
        () => [1, 0, 0, 1],
      ),
    );
    const wide = image.convert({ colorSpace: 'display-p3' });
    expect((await wide.trimBorder({ background: 'red', tolerance: 0.005 })).region).toEqual(region);
  });

  test('counts a gap of exactly the tolerance as border', async () => {
    const row = grayRow([100, 110, 111, 100, 89, 90]);
    expect(await regionOf(kiln, row, { tolerance: 10 / 255 })).toMatchObject({ x: 2, width: 3 });
  });

  test('leaves a picture that is all border whole', async () => {
    const { image, region } = await kiln.fromPixels(flat(5, 3, [9, 9, 9, 255])).trimBorder();
    expect([region, image.width, image.height]).toEqual([{ x: 0, y: 0, width: 5, height: 3 }, 5, 3]);
  });
});

test.each([
  ['in GPU tiles', tiledEngine],
  ['in the form that a card runs', hardwareEngine],
  ['in CPU tiles', () => engineFor('cpu')],
])('the bounds are found %s', async (_, engine) => {
  const region = { x: 129, y: 201, width: 300, height: 297 };
  const image = (await engine()).fromPixels(framed(701, 600, region, () => [0, 0, 0, 1])).invert();
  expect((await image.trimBorder()).region).toEqual(region);
});

test("the default tolerance sees through a JPEG's noise", async () => {
  const kiln = await engineFor('cpu');
  const region = { x: 21, y: 13, width: 50, height: 37 };
  const source = framed(100, 70, region, (x, y) => [x / 200, y / 140, 0.3, 1]);
  const photo = await kiln.open(await kiln.fromPixels(source).encode('jpeg', { quality: 90 }));
  expect((await photo.trimBorder({ tolerance: 0 })).region.width).toBeGreaterThan(region.width);
  expect((await photo.trimBorder()).region).toEqual(region);
});

test('bad options and an aborted signal reject', async () => {
  const image = (await engineFor('cpu')).fromPixels(noise(3, 3));
  await expectKilnError(
    () => image.trimBorder({ tolerance: 10 }),
    'invalid-parameter',
    'trimBorder: tolerance',
    '0 to 1',
  );
  await expectKilnError(() => image.trimBorder({ background: 'whit' }), 'invalid-parameter', 'got "whit"');
  await expectKilnError(() => image.trimBorder({ signal: AbortSignal.abort() }), 'aborted');
});
