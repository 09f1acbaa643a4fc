import { PIXEL_PARTS } from '../../../core/abi.js';
import type { SampleFormat } from '../../../core/layout.js';
import { FULL_SCALE, pixelBytes } from '../../../core/layout.js';
import { viewAs } from '../../../core/memory.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { areaOf, type Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import type { Address, CpuPass, CpuTask } from '../../../graph/cpu-pass.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ImageType, rgbaOf } from '../../../graph/types.js';
import { ArrayInput, type ArrayNodes, chunkOf, elementCountOf, elementsOf } from '../../../kernel-kit/array/array.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import arrayToImageWgsl from './array-to-image.wgsl';
import imageToArrayWgsl from './image-to-array.wgsl';

export type PixelPart = (typeof PIXEL_PARTS)[number];

const COST = 12;
/** With its row of floats, a task's share stays in a core's cache. */
const CHUNK_PIXELS = 2 ** 16;

export function elementsPerPixel(channels: PixelPart): number {
  return channels === 'rgba' ? 4 : 1;
}

/** The image's stored values in reading order: floats from an f32 image, and otherwise levels. */
export function imageToArray(image: ImageNode, channels: Exclude<PixelPart, 'gray'>): ArrayNodes<'u32' | 'f32'> {
  const { format } = image.type;
  const source = new Input(image);
  const [elements] = wholeNodes([bufferOf(4 * areaOf(image.type) * elementsPerPixel(channels))], {
    name: 'image to array',
    inputs: [source],
    cost: COST,
    gpu(pass) {
      const threads = [quadsIn(areaOf(image.type))] as const;
      const constants = { PART: PIXEL_PARTS.indexOf(channels) };
      pass.dispatch(
        { label: 'image to array', modules: [imageToArrayWgsl], workgroup: ARRAY_LINE, constants },
        { threads },
        { source, result: pass.outputs[0] },
      );
    },
    cpu: (pass) =>
      forEachChunk(
        pass,
        source.node.type,
        channels,
        pass.input(source),
        pass.outputs[0],
        (task, pixels, words, shared) =>
          task.call(wasm.pixelsToElements({ ...shared, result: task.write(words), pixels: task.read(pixels) })),
      ),
  });
  return { type: format === 'f32' ? 'f32' : 'u32', elements };
}

/** Floats are taken as 0..1 and integers as levels. Where the array turns out too short, the rest is 0. */
export function arrayToImage(
  array: ArrayNodes,
  { width, height }: Size,
  format: PixelFormat,
  channels: 'rgba' | 'packed' | 'gray',
): ImageNode {
  const gray = channels === 'gray';
  const type = rgbaOf({ width, height }, format, { opaque: gray, gray });
  const input = new ArrayInput(array);
  const perLevel = 1 / FULL_SCALE[format];
  const [image] = wholeNodes([type], {
    name: 'array to image',
    inputs: input.inputs,
    cost: COST,
    gpu(pass) {
      const values = input.onDevice(pass);
      const constants = { PART: PIXEL_PARTS.indexOf(channels), ...elementsOf(array.type) };
      const bindings = { source: values.source, elementCount: elementCountOf(values), perLevel };
      dispatchQuads(pass, { label: 'array to image', modules: [arrayToImageWgsl], constants }, bindings);
    },
    cpu: (pass) =>
      forEachChunk(pass, type, channels, pass.outputs[0], input.onHost(pass), (task, pixels, words, shared) => {
        const elements = { elements: task.read(words), elementCount: words.length, type: array.type, perLevel };
        task.call(wasm.elementsToPixels({ ...shared, ...elements, pixels: task.write(pixels) }));
      }),
  });
  return image;
}

/** The arguments that both conversions take. */
interface PixelRun {
  readonly count: number;
  readonly format: SampleFormat;
  readonly part: PixelPart;
  readonly row: Address;
}

/** Gives each task a run of RGBA pixels, and their elements. */
function forEachChunk(
  pass: CpuPass,
  type: ImageType,
  channels: PixelPart,
  pixelData: Uint8Array,
  elementData: ArrayBufferView,
  build: (task: CpuTask, pixels: Uint32Array, words: Uint32Array, shared: PixelRun) => void,
): Promise<void> {
  const pixelWords = pixelBytes(type) / 4;
  return pass.run(Math.ceil(areaOf(type) / CHUNK_PIXELS), COST * areaOf(type), (task, index) => {
    const pixels = chunkOf(viewAs(Uint32Array, pixelData), index, CHUNK_PIXELS * pixelWords);
    const words = chunkOf(viewAs(Uint32Array, elementData), index, CHUNK_PIXELS * elementsPerPixel(channels));
    const count = pixels.length / pixelWords;
    const row = task.scratch(16 * count);
    build(task, pixels, words, { count, format: type.format, part: channels, row });
  });
}
