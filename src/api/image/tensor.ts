import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { allocateBytes, bytesOf, viewAs } from '../../core/memory.js';
import { choice, invalidParameter, Parameter, parseOptions, satisfying } from '../../core/parameters.js';
import { formatOf } from '../../core/pixels.js';
import type { ImageNode } from '../../graph/nodes.js';
import { convertFormat } from '../../kernels/color/convert.js';
import type { Lane } from '../../kernels/io/tensor/tensor.js';
import { tensorPlane } from '../../kernels/io/tensor/tensor.js';
import { lowerOperation } from '../../operations/registry.js';
import type { PreparedRequest } from '../../runtime/session.js';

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

/** A batch of one image. The fields are the arguments of ONNX Runtime's `Tensor`. */
export interface ImageTensor {
  type: 'float32';
  data: Float32Array<ArrayBuffer>;
  /** `[1, channels, height, width]` or `[1, height, width, channels]`. */
  dims: [number, number, number, number];
}

const CHANNEL_ORDERS = { rgb: [0, 1, 2], bgr: [2, 1, 0], rgba: [0, 1, 2, 3], gray: [0] } as const;
const [SMALLEST_DEVIATION, LARGEST_VALUE] = [1e-9, 1e9];

function perChannel(min: number, doc: string): Parameter<number | ArrayLike<number>, readonly number[]> {
  const expected = `a number from ${min} to ${LARGEST_VALUE}, or a list of them`;
  return new Parameter({ kind: 'numbers', doc, expected }, (input) => {
    const list: unknown[] =
      Array.isArray(input) || ArrayBuffer.isView(input) ? Array.from(input as ArrayLike<unknown>) : [input];
    return list.every((it) => typeof it === 'number' && it >= min && it <= LARGEST_VALUE)
      ? (list as number[])
      : undefined;
  });
}

const TENSOR_OPTIONS = {
  layout: choice(['chw', 'hwc']).default('chw'),
  channels: choice(['rgb', 'bgr', 'rgba', 'gray']).default('rgb'),
  mean: perChannel(-LARGEST_VALUE, 'What to subtract.').default(0),
  deviation: perChannel(SMALLEST_DEVIATION, 'What to divide by.').default(1),
  into: satisfying<Float32Array>('array', 'a Float32Array', (it) => formatOf(it) === 'f32').optional(),
  signal: signalParameter,
};

export function prepareTensor(image: ImageNode, options: unknown): PreparedRequest<ImageTensor> {
  const { layout, channels, mean, deviation, into, signal } = parseOptions('toTensor', TENSOR_OPTIONS, options);
  const lanes = lanesOf(CHANNEL_ORDERS[channels], mean, deviation);
  const { width, height } = image.type;
  const dims: ImageTensor['dims'] =
    layout === 'chw' ? [1, lanes.length, height, width] : [1, height, width, lanes.length];
  const length = width * height * lanes.length;
  if (into && into.length !== length) {
    throw invalidParameter('toTensor', 'the length of into', `${length} for ${dims.join('×')}`, into.length);
  }
  const data = (into ?? viewAs(Float32Array, allocateBytes(4 * length))) as ImageTensor['data'];

  const source = channels === 'gray' ? lowerOperation(convertFormat(image, 'f32'), 'grayscale', undefined) : image;
  const planes = layout === 'chw' ? lanes.map((lane) => [lane]) : [lanes];
  const planeBytes = data.byteLength / planes.length;
  const targets = planes.map((plane, i) => ({
    node: tensorPlane(source, plane),
    into: bytesOf(data).subarray(i * planeBytes, (i + 1) * planeBytes),
  }));
  return { targets, signal, finish: () => ({ type: 'float32', data, dims }) };
}

function lanesOf(order: readonly number[], mean: readonly number[], deviation: readonly number[]): Lane[] {
  for (const [name, list] of Object.entries({ mean, deviation })) {
    if (list.length !== 1 && list.length !== order.length) {
      throw invalidParameter('toTensor', name, `one number, or ${order.length}: one for each channel`, list);
    }
  }
  return order.map((channel, i) => {
    const scale = 1 / (deviation[i] ?? deviation[0]);
    return { channel, scale, offset: -(mean[i] ?? mean[0]) * scale };
  });
}
