import { number, Parameter } from '../core/parameters.js';
import type { Size } from '../core/region.js';

/** Gives a length in pixels, on an image of that size. */
export type Length = (image: Size) => number;

const PERCENTAGE = /^[+-]?(\d+(\.\d*)?|\.\d+) ?%$/;

/** Pixels, or a share of the image's shorter side, with which one step suits pictures of every size. */
export function length(min: number, max: number, doc: string): Parameter<number | `${number}%`, Length> {
  const expected = `pixels from ${min} to ${max}, or a share of the shorter side such as "5%"`;
  return new Parameter({ kind: 'length', doc, min, max, unit: 'px', expected }, (input): Length | undefined => {
    if (typeof input === 'string' && PERCENTAGE.test(input)) {
      const percent = number(min < 0 ? -100 : 0, 100).parse(Number.parseFloat(input));
      return percent === undefined ? undefined : ({ width, height }) => (percent * Math.min(width, height)) / 100;
    }
    const pixels = number(min, max).parse(input);
    return pixels === undefined ? undefined : () => pixels;
  });
}
