import { type Color, color } from '../../core/color.js';
import { isPlainObject } from '../../core/errors.js';
import { invalidParameter, matrix, number, Parameter, parseOptions, type ValuesOf } from '../../core/parameters.js';
import type { Point } from '../../core/points.js';
import type { Region } from '../../core/region.js';
import type { Area, Band } from '../../kernels/painting/shapes/binning.js';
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
  radius: number(0, LARGEST, 'The radius of circles.').in('px').default(3),
};

const points = matrix('a list of [x, y]', (_, columns) => columns === 2, '') as Parameter<readonly Point[]>;

const GEOMETRY = {
  line: points.optional(),
  polygon: points.optional(),
  // It may have other keys, as vision's regions do.
  rectangle: new Parameter({ kind: 'region', expected: '{ x, y, width, height }, with no negative side' }, (input) => {
    const { x, y, width, height } = Object(input);
    return width >= 0 && height >= 0
      ? points.parse([
          [x, y],
          [width, height],
        ])
      : undefined;
  }).optional(),
  circle: new Parameter({ kind: 'vec2', expected: '[x, y]' }, (input) => points.parse([input])).optional(),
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
    '`{ circle: [x, y], radius }`. Its fill and then its stroke are laid over the image, with their alpha times the ' +
    'share of the pixel that they cover. [Drawing](../guides/drawing.md#shapes) has the formulas.',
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
    paintFigures(
      image,
      shapes.flatMap((shape) => figuresOf(shape, defaults)),
    ),
});

const RED: Color = [1, 0, 0, 1];

function figuresOf(shape: CheckedShape, defaults: ValuesOf<typeof STYLE>): (Area | Band)[] {
  const { line, polygon, rectangle, circle, strokeWidth = defaults.strokeWidth, radius = defaults.radius } = shape;
  const fill = line ? undefined : (shape.fill ?? defaults.fill);
  const stroke = shape.stroke ?? defaults.stroke ?? (fill ? undefined : RED);
  const painted = (inside: Omit<Area, 'color'> | Omit<Band, 'color'>, outline: typeof inside): (Area | Band)[] => [
    ...(fill ? [{ ...inside, color: fill }] : []),
    ...(stroke && strokeWidth > 0 ? [{ ...outline, color: stroke }] : []),
  ];
  if (circle)
    return painted({ path: circle, width: 2 * radius, radius: 0 }, { path: circle, width: strokeWidth, radius });
  if (rectangle) {
    const outer = cornersOf(rectangle, 0);
    return painted({ rings: [outer] }, { rings: [outer, cornersOf(rectangle, strokeWidth).reverse()] });
  }
  const path = polygon ? [...polygon, polygon[0]] : (line as readonly Point[]);
  return painted({ rings: [path] }, { path, width: strokeWidth, radius: 0 });
}

/** Of the pixels that a rectangle holds, less a margin. There are none where that leaves nothing. */
function cornersOf([[x, y], [width, height]]: readonly Point[], inset: number): Point[] {
  const [left, top] = [x - 0.5 + inset, y - 0.5 + inset];
  const [right, bottom] = [left + width - 2 * inset, top + height - 2 * inset];
  if (right <= left || bottom <= top) return [];
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}
