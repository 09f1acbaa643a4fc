import type { Matrix } from '../../core/matrix.js';
import { matrix, Parameter } from '../../core/parameters.js';
import type { PixelFormat } from '../../core/pixels.js';
import type { ImageNode } from '../../graph/nodes.js';
import { applyLookup, lookupOf } from '../../kernels/color/lut/lut.js';
import { defineOperation } from '../operation.js';
import { sampleSpline } from './spline.js';

/** Two or sixteen steps to each 8-bit level. The smaller a table, the faster a GPU reads it. */
const SAMPLES = { u8: 511, u16: 4081, f32: 4081 };
const MOST_POINTS = 256;
const LEAST_GAP = 1e-6;
const STRAIGHT = [
  [0, 0],
  [1, 1],
];

function curve(doc: string): Parameter<Matrix, Matrix | undefined, false> {
  const shape = `2 to ${MOST_POINTS} points [input, output], in 0..1, each with an input of its own`;
  const { info, parse } = matrix(shape, (rows, columns) => rows >= 2 && rows <= MOST_POINTS && columns === 2, doc);
  return new Parameter<Matrix>(info, (input) => {
    const points = parse(input)?.toSorted(([left], [right]) => left - right);
    const isInRange = points?.flat().every((value) => value >= 0 && value <= 1);
    return isInRange && points?.slice(1).every(([x], i) => x - points[i][0] >= LEAST_GAP) ? points : undefined;
  }).optional();
}

export const curves = defineOperation({
  summary: 'Maps values through smooth curves, drawn by points.',
  details:
    "Each curve is a monotone cubic (Fritsch and Butland's, with the end segments' own slopes at the ends), so it never " +
    'overshoots its points, and it is level before the first and after the last. It is sampled at 511 even places (4,081 on deep images), ' +
    "with straight lines between. The channels' own curves apply first, and then `points`.",
  parameters: {
    points: curve('The curve for all three channels.'),
    red: curve('A curve for red alone.'),
    green: curve('A curve for green alone.'),
    blue: curve('A curve for blue alone.'),
  },
  bare: 'points',
  example: {
    points: [
      [0, 0.05],
      [0.3, 0.2],
      [0.7, 0.82],
      [1, 1],
    ],
  },
  lower(image, { points, red, green, blue }) {
    const tinted = red || green || blue ? applyCurves(image, [red, green, blue]) : image;
    return points ? applyCurves(tinted, [points, points, points]) : tinted;
  },
});

function applyCurves(image: ImageNode, given: readonly (Matrix | undefined)[]): ImageNode {
  const channels = given.map((points) => points ?? STRAIGHT);
  const size = SAMPLES[image.type.format as PixelFormat];
  const rows = new Float32Array(3 * size);
  for (const [channel, points] of channels.entries()) {
    const samples = sampleSpline(points, size);
    for (let i = 0; i < size; i++) rows[3 * i + channel] = samples[i];
  }
  const [low, high] = [channels.map((points) => points[0][0]), channels.map((points) => points[points.length - 1][0])];
  // Even a straight curve is level past its ends, which would clamp an f32 channel that has none.
  const amounts = given.map((points) => (points ? 1 : 0));
  return applyLookup(image, 'curves', lookupOf({ curves: { size, low, high, rows } }), amounts);
}
