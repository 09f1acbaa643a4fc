// What `fromGradient` paints a blank image with. Being an operation, its kernel loads on demand; but it is no step.
import { MOST_STOPS } from '../../core/abi.js';
import { type Color, color } from '../../core/color.js';
import { invalidParameter, number, Parameter, parseParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { type GradientAxes, paintGradient } from '../../kernels/painting/gradient/gradient.js';
import { checkGradients, GRADIENTS } from '../gradients.js';
import { defineOperation } from '../operation.js';

/** A CSS colour, or one and its place, which is 0 at the gradient's start and 1 at its end. */
export type GradientStop = string | readonly [color: string, place: number];

const DOWNWARDS = [0, 0, 0, 1];
const SHARE = number(-1000, 1000);

const stops = new Parameter<readonly GradientStop[], { color: Color; place?: number }[]>(
  { kind: 'stops', expected: `a list of 2 to ${MOST_STOPS} stops, each a colour or [colour, place]` },
  (input) => {
    if (!Array.isArray(input) || input.length < 2 || input.length > MOST_STOPS) return undefined;
    return Array.from(input, (stop, i) => {
      const [text, place] = [stop].flat();
      return {
        color: parseParameter('fromGradient', `stops[${i}]`, color(), text),
        place: parseParameter('fromGradient', `the place of stops[${i}]`, SHARE.optional(), place),
      };
    });
  },
);

export const gradient = defineOperation({
  summary: 'Fills the image with a gradient.',
  parameters: { stops, ...GRADIENTS },
  onDemand: true,
  check(_, { linear, radial }) {
    checkGradients('fromGradient', { linear, radial });
    if (linear && radial) throw invalidParameter('fromGradient', 'radial', 'left out where linear is given', radial);
  },
  lower(image, { stops, linear = DOWNWARDS, radial }) {
    const colors = stops.map(({ color }) => color);
    return paintGradient(image, axesOf(image.type, radial ?? linear, radial !== undefined), colors, placesOf(stops));
  },
});

function axesOf({ width, height }: Size, [x, y, third, fourth]: readonly number[], isRadial: boolean): GradientAxes {
  // Shares are measured from the image's edge, and positions from the centre of its first pixel.
  const origin = [x * width - 0.5, y * height - 0.5] as const;
  if (isRadial) return { origin, scale: [1 / (third * width), 1 / (fourth * height)], isRadial };
  const [across, down] = [(third - x) * width, (fourth - y) * height];
  const squaredLength = across ** 2 + down ** 2;
  return { origin, scale: [across / squaredLength, down / squaredLength], isRadial };
}

/** As in CSS: the ends default to 0 and 1, no place is before an earlier one, and stops with none are spread evenly. */
function placesOf(stops: readonly { place?: number }[]): number[] {
  const places = [stops[0].place ?? 0];
  for (let i = 1; i < stops.length; i++) {
    const place = stops[i].place ?? (i === stops.length - 1 ? 1 : undefined);
    if (place === undefined) continue;
    const [from, count] = [places[places.length - 1], i + 1 - places.length];
    for (let step = 1; step <= count; step++) places.push(from + (Math.max(0, place - from) * step) / count);
  }
  return places;
}
