import { viewAs } from '../../../core/memory.js';
import { BYTES_PER_PIXEL, FULL_SCALE, PIXEL_FORMATS, type PixelFormat } from '../../../core/pixels.js';
import { areaOf, type Size } from '../../../core/region.js';
import type { CpuPass, CpuTask } from '../../../graph/cpu-pass.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ImageType } from '../../../graph/types.js';
import {
  ArrayInput,
  type ArrayNodes,
  chunkOf,
  ELEMENT_TYPES,
  type ElementType,
  elementCountOf,
  elementsWgsl,
} from '../../../kernel-kit/array/array.js';
import levelsWgsl from '../../../kernel-kit/color/levels.wgsl';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { ARRAY_LINE, IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import arrayToImageWgsl from './array-to-image.wgsl';
import imageToArrayWgsl from './image-to-array.wgsl';

/** What an array holds of each pixel. Kernels know each by its index. */
const CHANNELS = ['red', 'green', 'blue', 'alpha', 'luma', 'rgba', 'packed', 'gray'] as const;
export type Channels = (typeof CHANNELS)[number];

const COST = 12;
/** With its row of floats, a task's share stays in a core's cache. */
const CHUNK_PIXELS = 2 ** 16;

export function elementsPerPixel(channels: Channels): number {
  return channels === 'rgba' ? 4 : 1;
}

function channelsWgsl(channels: Channels): string {
  const [CHOSEN, LUMA, RGBA, PACKED] = ([channels, 'luma', 'rgba', 'packed'] as const).map((it) =>
    CHANNELS.indexOf(it),
  );
  return constants({ CHANNELS: CHOSEN, LUMA, RGBA, PACKED });
}

interface Conversion {
  readonly format: PixelFormat;
  readonly channels: Channels;
}

const toArrayShader = defineShader('image to array', ({ format, channels }: Conversion) => [
  workgroup(ARRAY_LINE),
  channelsWgsl(channels),
  pixelsWgsl,
  levelsWgsl,
  imageInput('source', format),
  imageToArrayWgsl,
]);

const toImageShader = defineShader('array to image', (variant: Conversion & { type: ElementType }) => [
  workgroup(IMAGE_TILE),
  channelsWgsl(variant.channels),
  pixelsWgsl,
  elementsWgsl(variant.type),
  imageOutput('result', variant.format),
  arrayToImageWgsl,
]);

/** The image's stored values in reading order: floats from an f32 image, and otherwise levels. */
export function imageToArray(image: ImageNode, channels: Exclude<Channels, 'gray'>): ArrayNodes<'u32' | 'f32'> {
  const { format } = image.type;
  const source = new Input(image);
  const [elements] = wholeNodes([bufferOf(4 * areaOf(image.type) * elementsPerPixel(channels))], {
    name: 'image to array',
    inputs: [source],
    cost: COST,
    gpu(pass) {
      const threads = [quadsIn(areaOf(image.type))] as const;
      pass.dispatch(toArrayShader({ format, channels }), { threads }, { source, result: pass.outputs[0] });
    },
    cpu: (pass) =>
      forEachChunk(pass, image.type, channels, pass.input(source), pass.outputs[0], (task, pixels, words, shared) =>
        task.call('pixelsToElements', task.write(words), task.read(pixels), ...shared),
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
  const type: ImageType = { kind: 'image', width, height, format, opaque: gray, gray };
  const input = new ArrayInput(array);
  const perLevel = 1 / FULL_SCALE[format];
  const [image] = wholeNodes([type], {
    name: 'array to image',
    inputs: input.inputs,
    cost: COST,
    gpu(pass) {
      const { result } = pass;
      const values = input.onDevice(pass);
      const bindings = { source: values.source, elementCount: elementCountOf(values), result, perLevel };
      pass.dispatch(toImageShader({ format, channels, type: array.type }), threadPerQuad(result.region), bindings);
    },
    cpu: (pass) =>
      forEachChunk(pass, type, channels, pass.outputs[0], input.onHost(pass), (task, pixels, words, shared) => {
        const elements = [task.read(words), words.length, ELEMENT_TYPES.indexOf(array.type), perLevel];
        task.call('elementsToPixels', task.write(pixels), ...elements, ...shared);
      }),
  });
  return image;
}

/** Gives each task a run of pixels, their elements, and the arguments that both conversions end with. */
function forEachChunk(
  pass: CpuPass,
  type: ImageType,
  channels: Channels,
  pixelData: Uint8Array,
  elementData: ArrayBufferView,
  build: (task: CpuTask, pixels: Uint32Array, words: Uint32Array, shared: number[]) => void,
): Promise<void> {
  const pixelWords = BYTES_PER_PIXEL[type.format] / 4;
  return pass.run(Math.ceil(areaOf(type) / CHUNK_PIXELS), COST * areaOf(type), (task, index) => {
    const pixels = chunkOf(viewAs(Uint32Array, pixelData), index, CHUNK_PIXELS * pixelWords);
    const words = chunkOf(viewAs(Uint32Array, elementData), index, CHUNK_PIXELS * elementsPerPixel(channels));
    const count = pixels.length / pixelWords;
    const row = task.scratch(16 * count);
    build(task, pixels, words, [count, PIXEL_FORMATS.indexOf(type.format), CHANNELS.indexOf(channels), row]);
  });
}
