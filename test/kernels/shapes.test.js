import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findContours, findRegions } from '../../src/vision/index.ts';
import { fromPixels } from '../reference/image.js';
import { drawShapes, SHAPE_COLORS } from '../reference/operations/shapes.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { noise } from '../support/images.js';

/** On the sides of cells and of pixels, anywhere nearby, or very far off. */
const coordinate = fc.oneof(
  { weight: 2, arbitrary: fc.constantFrom(-0.5, 0, 15.5, 16, 31.5, 47.5) },
  { weight: 6, arbitrary: fc.integer({ min: -2000, max: 9000 }).map((it) => it / 100) },
  { weight: 1, arbitrary: fc.constantFrom(-1e8, 3e7) },
);
const point = fc.tuple(coordinate, coordinate);
const points = fc.array(point, { minLength: 1, maxLength: 6 });
const length = fc.constantFrom(0, 0.3, 1, 2.5, 16, 33.3, 90);
const geometry = fc.oneof(
  fc.record({ line: points }),
  fc.record({ polygon: points }),
  fc.record({ circle: point, radius: length }),
  fc.record({ rectangle: fc.record({ x: coordinate, y: coordinate, width: length, height: length }) }),
);
const color = fc.constantFrom(undefined, ...SHAPE_COLORS);
const shape = fc
  .tuple(geometry, fc.record({ fill: color, stroke: color, strokeWidth: length }))
  .map(([geometry, style]) => ({ ...geometry, ...style }));

const redsOf = ({ data }) => Array.from(data.filter((_, i) => i % 4 === 0));
const sumOf = (values) => values.reduce((sum, it) => sum + it, 0);

describeBackends('drawShapes', (kiln) => {
  const black = (width, height, format) => kiln.fromColor('black', { width, height, format });

  test('any shapes match the reference', () => {
    const source = noise(70, 52, { format: 'f32', translucent: true });
    return checkProperty(
      fc.array(shape, { minLength: 1, maxLength: 4, size: 'max' }),
      async (shapes) => {
        const pixels = await kiln.fromPixels(source).drawShapes(shapes).pixels();
        expectPixels(pixels, drawShapes.reference(fromPixels(source), { shapes }), { weighted: true });
      },
      30,
    );
  });

  test('colours are taken to the space of the image, and stay with other steps round them', async () => {
    const source = { ...noise(70, 52, { format: 'f32' }), colorSpace: 'display-p3' };
    const parameters = { shapes: [{ circle: [50, 40], radius: 6 }], fill: '#36c' };
    const pixels = await kiln.fromPixels(source).invert().drawShapes(parameters).invert().pixels();
    const inverted = (image) => ({ ...image, data: image.data.map((it, i) => (i % 4 === 3 ? it : 1 - it)) });
    expectPixels(
      pixels,
      inverted(drawShapes.reference(inverted(fromPixels(source)), { ...parameters, colorSpace: 'display-p3' })),
    );
  });

  test("vision's boxes and contours fall on their own pixels", async () => {
    const box = { x: 14, y: 3, width: 20, height: 15 };
    const mask = black(40, 20).drawShapes([{ rectangle: box, fill: 'white' }]);
    const [region] = (await findRegions(mask)).regions;
    const [{ points }] = await findContours(mask);
    const rim = Array.from({ length: 800 }, (_, i) => (points.some(([x, y]) => 40 * y + x === i) ? 255 : 0));
    expect(region).toMatchObject({ ...box, area: 300 });
    for (const shape of [{ rectangle: region }, { polygon: points }])
      expect(redsOf(await black(40, 20).drawShapes([shape]).pixels())).toEqual(rim);
  });

  test('thousands of boxes, and a contour of 10,000 points, have their true areas', async () => {
    const boxes = Array.from({ length: 5000 }, (_, i) => ({
      rectangle: { x: 12.1 * (i % 100), y: 9.7 * Math.floor(i / 100), width: 7.5, height: 6 },
    }));
    const turns = Array.from({ length: 10_000 }, (_, i) => (2 * Math.PI * i) / 10_000);
    const polygon = turns.map((it) => [600 + 590 * Math.cos(it), 250 + 240 * Math.sin(it)]);
    const areaOf = async (shapes) =>
      sumOf(redsOf(await black(1220, 500, 'f32').drawShapes({ shapes, fill: 'white' }).pixels()));
    expect(await areaOf(boxes)).toBeCloseTo(5000 * 45, 0);
    expect(await areaOf([{ polygon }])).toBeCloseTo(Math.PI * 590 * 240, 0);
  });
});

const kiln = await engineFor('cpu');
const huge = kiln.fromColor('black', { width: 16_000, height: 16_000 });

test('what a shape takes follows its outline, and not the picture or the shapes under it', () => {
  const marksOf = (image, shapes) => {
    const { width, height } = image.drawShapes(shapes).node.step.bindings.marks.node.type;
    return width * height;
  };
  // It crosses 1,000 cells, and passes by the corners of twice as many.
  const diagonal = [
    [0, 0],
    [15_999, 15_999],
  ];
  expect(marksOf(huge, [{ line: diagonal }])).toBeLessThan(4 * 3100);
  const veil = { rectangle: { x: -5, y: -5, width: 400, height: 400 }, fill: '#fc04' };
  const small = kiln.fromColor('black', { width: 320, height: 320 });
  expect(marksOf(small, Array(200).fill(veil))).toBe(marksOf(small, [veil]));
});

test('outlines that would fill the memory are refused', () => {
  const line = Array.from({ length: 5000 }, (_, i) => [(i % 2) * 16_000, 0]);
  return expectKilnError(() => huge.drawShapes([{ line }]), 'too-large', 'share them among several');
});

test.each([
  [[{ circle: [1, 2], colour: 'red' }], 'shapes[0]: unknown parameter "colour"'],
  [[{ circle: [1, 2] }, { fill: 'red' }], 'shapes[1] must be an object with one of line, polygon'],
  [[{ circle: [1, 2], line: [[1, 2]] }], 'shapes[0] must be an object with one of'],
  [[{ line: [[1, 2]], radius: 4 }], 'a radius only with circle'],
  [[null], 'shapes[0] must be'],
  [[{ line: [[1, Number.NaN]] }], 'line must be a list of [x, y], got [[1,NaN]]'],
  [[{ rectangle: { x: 1, y: 1, width: -2, height: 1 } }], 'with no negative side'],
  [[{ rectangle: { width: 2, height: 1 } }], 'rectangle must be { x, y, width, height }'],
  ['[{', 'shapes must be a list of shapes'],
])('%j is refused', (shapes, message) =>
  expectKilnError(() => huge.drawShapes({ shapes }), 'invalid-parameter', message),
);
