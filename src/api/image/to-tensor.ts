import { KilnError } from '../../core/errors.js';
import { allocateBytes, bytesOf, roundUp, viewAs } from '../../core/memory.js';
import { invalidParameter, parseOptions, satisfying, type ValuesOf } from '../../core/parameters.js';
import { formatOf } from '../../core/pixels.js';
import { BufferUsage } from '../../gpu/device/flags.js';
import type { ImageNode } from '../../graph/nodes.js';
import { hostBytes } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { writeBuffer } from '../../kernels/io/hand-off/hand-off.js';
import { tensorPlane } from '../../kernels/io/tensor/tensor.js';
import { lowerOperation } from '../../operations/registry.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { checkBuffer, GPU_BUFFER, requireGpu, rowsIn } from './hand-offs.js';
import { BATCH_INDEX, lanesOf, TENSOR_FORMAT, type TensorFormat } from './tensor-options.js';

/** A batch of one image. The fields are the arguments of ONNX Runtime's `Tensor`. */
export interface ImageTensor {
  type: 'float32';
  data: Float32Array<ArrayBuffer>;
  /** `[1, channels, height, width]` or `[1, height, width, channels]`. */
  dims: [number, number, number, number];
}

export interface GpuTensorOptions extends TensorFormat {
  /** A buffer on the engine's device to fill, in place of a new one. It needs the `STORAGE` usage. */
  into?: GPUBuffer;
  /** The image's place in the batch that `into` holds. The result's batch ends with this image. */
  index?: number;
}

/** For ONNX Runtime's `Tensor.fromGpuBuffer(tensor.gpuBuffer, tensor)`. The buffer is the caller's to destroy. */
export interface GpuTensor extends Pick<ImageTensor, 'dims'> {
  dataType: 'float32';
  gpuBuffer: GPUBuffer;
}

const TENSOR_OPTIONS = {
  ...TENSOR_FORMAT,
  into: satisfying<Float32Array>('array', 'a Float32Array', (it) => formatOf(it) === 'f32').optional(),
};

const GPU_TENSOR_OPTIONS = { ...TENSOR_FORMAT, into: GPU_BUFFER.optional(), index: BATCH_INDEX };

export function prepareTensor(image: ImageNode, options: unknown): PreparedRequest<ImageTensor> {
  const { into, ...format } = parseOptions('toTensor', TENSOR_OPTIONS, options);
  const { planes, planeBytes, dims } = planesOf('toTensor', image, format, 1);
  const length = (planes.length * planeBytes) / 4;
  if (into && into.length !== length) {
    throw invalidParameter('toTensor', 'the length of into', `${length} for ${dims.join('×')}`, into.length);
  }
  const data = (into ?? viewAs(Float32Array, allocateBytes(4 * length))) as ImageTensor['data'];
  const targets = planes.map((node, i) => ({
    node,
    into: bytesOf(data).subarray(i * planeBytes, (i + 1) * planeBytes),
  }));
  return { targets, signal: format.signal, finish: () => ({ type: 'float32', data, dims }) };
}

export function prepareGpuTensor(session: Session, image: ImageNode, options: unknown): PreparedRequest<GpuTensor> {
  const action = 'toGpuTensor';
  requireGpu(session, action);
  const { into, index = 0, ...format } = parseOptions(action, GPU_TENSOR_OPTIONS, options);
  if (index > 0 && !into)
    throw invalidParameter(action, 'into', 'the buffer of a batch, where there is an index', into);
  const { planes, planeBytes, dims } = planesOf(action, image, format, index + 1);
  const end = (index + 1) * planes.length * planeBytes;
  const gpuBuffer = into ?? newTensorBuffer(session.backend.device as GPUDevice, end);
  checkBuffer(action, gpuBuffer, end);
  const targets = planes.map((plane, i) => {
    const offset = (index * planes.length + i) * planeBytes;
    return { node: writeBuffer(action, plane, rowsIn(action, gpuBuffer, plane.type, { offset })) };
  });
  return { targets, signal: format.signal, finish: () => ({ dataType: 'float32', gpuBuffer, dims }) };
}

/** The planes that make up one image of a batch, in the order that they lie in. */
function planesOf(
  action: string,
  image: ImageNode,
  format: ValuesOf<typeof TENSOR_FORMAT>,
  batch: number,
): { planes: ImageNode[]; planeBytes: number; dims: ImageTensor['dims'] } {
  const lanes = lanesOf(action, format);
  const { width, height } = image.type;
  const isPlanar = format.layout === 'chw';
  const source =
    format.channels === 'gray' ? lowerOperation(convertFormat(image, 'f32'), 'grayscale', undefined) : image;
  const planes = isPlanar ? lanes.map((lane) => tensorPlane(source, [lane])) : [tensorPlane(source, lanes)];
  return {
    planes,
    planeBytes: hostBytes(planes[0].type),
    dims: isPlanar ? [batch, lanes.length, height, width] : [batch, height, width, lanes.length],
  };
}

/** It has the usage and the rounded size that ONNX Runtime gives its own. */
function newTensorBuffer(device: GPUDevice, byteLength: number): GPUBuffer {
  const size = roundUp(byteLength, 16);
  const most = Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize);
  if (size > most)
    throw new KilnError('too-large', `toGpuTensor: ${size} bytes are over the device's limit of ${most}`);
  const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
  return device.createBuffer({ label: 'tensor', size, usage });
}
