// A tensor's planes are taken as grey images, or its rows as one image, so that they are uploaded, tiled and fused as
// any other source is. Steps then join the planes, and undo the normalisation.
import { COLOR_SPACES, type ColorSpace } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import { bytesOf } from '../../core/memory.js';
import { choice, invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import { checkPixelCount, formatOf } from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { hostBytes, type ImageType, rgbaOf } from '../../graph/types.js';
import { replaceChannel } from '../../kernels/arithmetic/channels/channels.js';
import { readBuffer } from '../../kernels/io/hand-off/hand-off.js';
import { denormalize } from '../../kernels/io/tensor/denormalize.js';
import type { Session } from '../../runtime/session.js';
import { checkBuffer, requireGpu, rowsIn } from './hand-offs.js';
import { BATCH_INDEX, CHANNEL_ORDERS, lanesOf, TENSOR_FORMAT, type TensorFormat } from './tensor-options.js';

/** What `toTensor` or `toGpuTensor` gives, or a `Tensor` of ONNX Runtime. Its values must be float32. */
export type TensorSource = { readonly dims: readonly number[] } & (
  | { readonly data: ArrayLike<unknown> }
  | { readonly gpuBuffer: GPUBuffer }
);

export interface FromTensorOptions extends TensorFormat {
  /** Which image to take, from a batch of several. */
  index?: number;
  /** What the values are in; by default `srgb`. */
  colorSpace?: ColorSpace;
}

/** ONNX Runtime's tensors have getters for both `data` and `gpuBuffer`, and the one that `location` rules out throws. */
interface AnyTensor {
  readonly dims: unknown;
  readonly type?: unknown;
  readonly dataType?: unknown;
  readonly location?: unknown;
  readonly data: Float32Array;
  readonly gpuBuffer: GPUBuffer;
}

const ACTION = 'fromTensor';

const OPTIONS = {
  ...TENSOR_FORMAT,
  index: BATCH_INDEX,
  colorSpace: choice(COLOR_SPACES).default('srgb'),
  // It has no use here, but lets one object of options serve both directions.
  into: satisfying('any', 'anything', () => true).optional(),
};

export function nodeOfTensor(session: Session, source: unknown, options: unknown): ImageNode {
  const { index, colorSpace, ...format } = parseOptions(ACTION, OPTIONS, options);
  if (typeof source !== 'object' || source === null)
    throw invalidParameter(ACTION, 'the tensor', '{ data, dims } or { gpuBuffer, dims }', source);
  const tensor = source as AnyTensor;
  const { batch, count, ...size } = shapeOf(tensor.dims, format.layout, format.channels);
  checkPixelCount(ACTION, size.width, size.height, session.settings.maxPixels);
  if (index === undefined ? batch > 1 : index >= batch)
    throw invalidParameter(ACTION, 'index', `from 0 to ${batch - 1} for a batch of ${batch}`, index);
  const lanes = lanesOf(ACTION, count === 1 ? { ...format, channels: 'gray' } : format);

  const channels = (format.layout === 'chw' ? 1 : count) as Channels;
  const type = { ...rgbaOf(size, 'f32', { opaque: channels < 4, gray: channels === 1, colorSpace }), channels };
  const [planeCount, planeBytes] = [count / channels, hostBytes(type)];
  const planeAt = readerOf(session, tensor, type, batch * planeCount * planeBytes);
  const planes = Array.from({ length: planeCount }, (_, i) => planeAt(((index ?? 0) * planeCount + i) * planeBytes));
  const joined = planes.reduce((image, other, channel) => replaceChannel(image, { other, channel }, ACTION));
  return denormalize(joined, lanes);
}

/** The batch may be left out, and so may a single channel. The first way to fill them in that fits is taken. */
function shapeOf(
  dims: unknown,
  layout: TensorFormat['layout'],
  channels: TensorFormat['channels'],
): Size & { batch: number; count: number } {
  const counts = channels ? [CHANNEL_ORDERS[channels].length] : [3, 1];
  const sides: number[] = Array.isArray(dims) && [...dims].every((it) => Number.isInteger(it) && it > 0) ? dims : [];
  const batched = [sides, [1, ...sides]];
  const withOneChannel = ([batch, ...rest]: number[]): number[] =>
    layout === 'chw' ? [batch, 1, ...rest] : [batch, ...rest, 1];
  const readings = [...batched, ...batched.map(withOneChannel)];
  for (const [batch, ...rest] of readings.filter(({ length }) => length === 4)) {
    const [count, height, width] = layout === 'chw' ? rest : [rest[2], rest[0], rest[1]];
    // Unless the caller says that it is grey, [21, height, width] is more likely 21 classes than a batch of masks.
    const isDoubtful = !channels && batch > 1 && sides.length < 4;
    if (counts.includes(count) && !isDoubtful) return { batch, count, width, height };
  }
  const count = counts.join(' or ');
  const expected = layout === 'chw' ? `[1, ${count}, height, width]` : `[1, height, width, ${count}]`;
  const reason = `for the layout ${layout} and the channels ${channels ?? 'rgb or gray'}`;
  throw invalidParameter(ACTION, 'dims', `${expected} ${reason}`, dims);
}

/** Checks the tensor's values, and gives a function from an offset in bytes to the image that starts there. */
function readerOf(
  session: Session,
  tensor: AnyTensor,
  type: ImageType,
  byteLength: number,
): (offset: number) => ImageNode {
  const { dataType = tensor.type ?? 'float32', location = 'gpuBuffer' in tensor ? 'gpu-buffer' : 'cpu' } = tensor;
  if (dataType !== 'float32') throw invalidParameter(ACTION, "the tensor's type", 'float32', dataType);
  if (location === 'gpu-buffer') {
    requireGpu(session, `${ACTION}, for a tensor on the GPU,`);
    const buffer = tensor.gpuBuffer;
    checkBuffer(ACTION, buffer, byteLength);
    return (offset) => readBuffer(ACTION, type, rowsIn(ACTION, buffer, type, { offset }));
  }
  if (location === 'none') throw new KilnError('disposed', `${ACTION}: the tensor was used after its dispose()`);
  if (location !== 'cpu' && location !== 'cpu-pinned')
    throw invalidParameter(ACTION, "the tensor's location", 'cpu or gpu-buffer', location);
  const { data, dims } = tensor;
  if (formatOf(data) !== 'f32') throw invalidParameter(ACTION, 'data', 'a Float32Array', data);
  if (data.byteLength !== byteLength) {
    const expected = `${byteLength / 4} for ${(dims as number[]).join('×')}`;
    throw invalidParameter(ACTION, 'the length of data', expected, data.length);
  }
  return (offset) => {
    const bytes = session.allocateInternal(hostBytes(type));
    bytes.set(bytesOf(data).subarray(offset, offset + bytes.length));
    return sourceNode(type, bytes);
  };
}
