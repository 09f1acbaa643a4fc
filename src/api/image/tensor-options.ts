// How an image lies in a tensor, in either direction.
import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { choice, integer, invalidParameter, Parameter, type ValuesOf } from '../../core/parameters.js';
import type { Lane } from '../../kernels/io/tensor/tensor.js';

export interface TensorOptions extends Abortable {
  /** `chw`, the default, has a plane for each channel, and `hwc` has each pixel's channels side by side. */
  layout?: 'chw' | 'hwc';
  /** Which channels, in what order; by default `rgb`. `gray` is one channel of luma. */
  channels?: 'rgb' | 'bgr' | 'rgba' | 'gray';
  /** Taken from each value, which is in 0..1: one number, or one for each channel in the tensor's order. */
  mean?: number | ArrayLike<number>;
  /** What each value is then divided by, given in the same way. */
  deviation?: number | ArrayLike<number>;
  /** An array of the right length to fill, such as one image's part of a batch. */
  into?: Float32Array;
}

/** The options that every direction shares. */
export type TensorFormat = Omit<TensorOptions, 'into'>;

export const CHANNEL_ORDERS = { rgb: [0, 1, 2], bgr: [2, 1, 0], rgba: [0, 1, 2, 3], gray: [0] } as const;
const [SMALLEST_DEVIATION, LARGEST_VALUE] = [1e-9, 1e9];

function perChannel(min: number): Parameter<number | ArrayLike<number>, readonly number[]> {
  const expected = `a number from ${min} to ${LARGEST_VALUE}, or a list of them`;
  return new Parameter({ kind: 'numbers', expected }, (input) => {
    const list: unknown[] =
      Array.isArray(input) || ArrayBuffer.isView(input) ? Array.from(input as ArrayLike<unknown>) : [input];
    return list.every((it) => typeof it === 'number' && it >= min && it <= LARGEST_VALUE)
      ? (list as number[])
      : undefined;
  });
}

export const TENSOR_FORMAT = {
  layout: choice(['chw', 'hwc']).default('chw'),
  channels: choice(['rgb', 'bgr', 'rgba', 'gray']).optional(),
  mean: perChannel(-LARGEST_VALUE).default(0),
  deviation: perChannel(SMALLEST_DEVIATION).default(1),
  signal: signalParameter,
};

export const BATCH_INDEX = integer(0, 2 ** 30).optional();

export function lanesOf(action: string, format: ValuesOf<typeof TENSOR_FORMAT>): Lane[] {
  const { channels = 'rgb', mean, deviation } = format;
  const order = CHANNEL_ORDERS[channels];
  for (const [name, list] of Object.entries({ mean, deviation })) {
    if (list.length === 1 || list.length === order.length) continue;
    const expected =
      order.length === 1 ? 'one number for one channel' : `one number, or ${order.length}: one for each channel`;
    throw invalidParameter(action, name, expected, list);
  }
  return order.map((channel, i) => ({ channel, mean: mean[i] ?? mean[0], deviation: deviation[i] ?? deviation[0] }));
}
