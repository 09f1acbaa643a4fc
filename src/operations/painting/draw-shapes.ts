import { type Color, color } from '../../core/color.js';
import { isPlainObject } from '../../core/errors.js';
import {
  invalidParameter,
  isEntry,
  matrix,
  number,
  Parameter,
  parseOptions,
  type ValuesOf,
} from '../../core/parameters.js';
import type { Point } from '../../core/points.js';
import type { Region } from '../../core/region.js';
import type { Figure } from '../../kernels/painting/shapes/binning.js';
import { paintFigures } from '../../kernels/painting/shapes/shapes.js';
import { defineOperation } from '../operation.js';

/** What `drawShapes` draws. The centres of pixels are at whole coordinates. */
export type DrawnShape = (
  | { line: readonly Point[] }
  | { polygon: readonly Point[] }
  | { rectangle: Region }
  | { circle: Point; radius?: number }
) & { fill?: string; stroke?: string; strokeWidth?: number };

const LARGEST = 100_000;
const LENGTH = number(0, LARGEST).optional();

const STYLE = {
  fill: color('The colour inside. A line has no inside.').optional(),
  stroke: color('The colour of outlines. A shape that has no colour at all gets a red one.').optional(),
  strokeWidth: number(0, LARGEST, 'The width of outlines.').in('px').default(1),
};

const points = matrix('a list of [x, y]', (_, columns) => columns === 2, '') as Parameter<readonly Point[]>;

const GEOMETRY = {
  line: points.optional(),
  polygon: points.optional(),
  // It may have other keys, as vision's regions do.
  rectangle: new Parameter({ kind: 'region', expected: '{ x, y, width, height }, with no negative side' }, (input) => {
    const { x, y, width, height } = Object(input);
    return [x, y, width, height].every(isEntry) && width >= 0 && height >= 0 ? { x, y, width, height } : undefined;
  }).optional(),
  circle: new Parameter({ kind: 'vec2', expected: '[x, y]' }, (input): Point | undefined =>
    Array.isArray(input) && input.length === 2 && isEntry(input[0]) && isEntry(input[1])
      ? [input[0], input[1]]
      : undefined,
  ).optional(),
};

const SHAPE = { ...GEOMETRY, ...STYLE, strokeWidth: LENGTH, radius: LENGTH };
const ONE_KIND = 'an object with one of line, polygon, rectangle and circle, and a radius only with circle';

type CheckedShape = ValuesOf<typeof SHAPE>;

function parseShape(input: unknown, index: number): CheckedShape {
  const name = `shapes[${index}]`;
  const shape = isPlainObject(input) && parseOptions(`drawShapes: ${name}`, SHAPE, input);
  const kinds = shape ? [shape.line, shape.polygon, shape.rectangle, shape.circle] : [];
  if (shape && kinds.filter(Boolean).length === 1 && (shape.circle || shape.radius === undefined)) return shape;
  throw invalidParameter('drawShapes', name, ONE_KIND, input);
}

export const shapes = new Parameter<readonly DrawnShape[], CheckedShape[]>(
  {
    kind: 'shapes',
    doc: 'Painted in order. Each may have the other parameters too, for itself.',
    expected: 'a list of shapes',
  },
  (input) => (Array.isArray(input) ? Array.from(input, parseShape) : undefined),
);

export const drawShapes = defineOperation({
  summary: 'Draws lines, rectangles, circles and polygons, antialiased.',
  details:
    'A shape is `{ line: points }`, `{ polygon: points }`, `{ rectangle: { x, y, width, height } }` or ' +
    '`{ circle: [x, y], radius }`, whose radius is 3 by default. Its fill and then its stroke are laid over the image, ' +
    'with their alpha times the share of the pixel that they cover. [Drawing](../guides/drawing.md#shapes) has the formulas.',
  parameters: { shapes, ...STYLE },
  bare: 'shapes',
  example: {
    shapes: [
      { rectangle: { x: 20, y: 20, width: 80, height: 50 } },
      { circle: [170, 60], radius: 30, fill: '#ffffff60' },
      {
        line: [
          [20, 130],
          [80, 95],
          [140, 125],
          [220, 105],
        ],
      },
    ],
    stroke: 'yellow',
    strokeWidth: 3,
  },
  onDemand: true,
  lower: (image, { shapes, ...defaults }) =>
    paintFigures(image, (paint) => {
      for (const shape of shapes) {
        const { strokeWidth = defaults.strokeWidth } = shape;
        const fill = shape.line ? undefined : (shape.fill ?? defaults.fill);
        const stroke = shape.stroke ?? defaults.stroke ?? (fill ? undefined : RED);
        const [inside, outline] = figuresOf(shape, strokeWidth);
        if (fill) paint(inside, fill);
        if (stroke) paint(outline, stroke);
      }
    }),
});

const RED: Color = [1, 0, 0, 1];

function figuresOf(shape: CheckedShape, strokeWidth: number): [inside: Figure, outline: Figure] {
  const { line, polygon, rectangle: box, circle, radius = 3 } = shape;
  if (box) {
    return [
      { box, rim: Number.POSITIVE_INFINITY },
      { box, rim: strokeWidth },
    ];
  }
  if (circle) {
    const path = [circle];
    return [
      { path, width: 2 * radius, radius: 0 },
      { path, width: strokeWidth, radius },
    ];
  }
  const path = polygon ? [...polygon, polygon[0]] : (line as readonly Point[]);
  return [{ ring: path }, { path, width: strokeWidth, radius: 0 }];
}
