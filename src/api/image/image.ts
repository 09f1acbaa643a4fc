import type { Abortable } from '../../core/async/abort.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { invalidParameter } from '../../core/parameters.js';
import type { PixelFormat, Pixels } from '../../core/pixels.js';
import type { FileFormat } from '../../formats/file-formats.js';
import type { Metadata } from '../../formats/header.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { ArrayNodes, ElementType } from '../../kernel-kit/array/array.js';
import type { ArgumentsOf } from '../../operations/operation.js';
import { type ApplyOptions, lowerSteps, type Recipe } from '../../operations/recipe.js';
import { lowerWithin, OPERATION_NAMES, type Operations, type Step } from '../../operations/registry.js';
import type { PlanReport } from '../../plan/report.js';
import { type Kept, pin } from '../../runtime/pin.js';
import type { Session } from '../../runtime/session.js';
import { type ArrayQuery, KilnArray } from '../array/array.js';
import { nodesOfImage, type ToArrayOptions } from '../array/images.js';
import type { Canvas } from '../canvas/canvas.js';
import { type DrawOptions, prepareDraw } from '../canvas/drawing.js';
import type { PixelFunction } from '../custom/pixel-function.js';
import type { EncodeOptions, SaveOptions } from '../files/encode-options.js';
import { prepareEncode, prepareSave } from '../files/saving.js';
import type { MainColor } from '../palette/main-colors.js';
import { type Computable, RESULT } from '../query.js';
import { prepareBufferWrite, prepareTextureWrite, type ToGpuBufferOptions } from './hand-offs.js';
import {
  type Histogram,
  type HistogramChannel,
  type HistogramOptions,
  prepareMainColors,
  queryHistogram,
  queryStats,
  type Stats,
} from './measurements.js';
import { type PixelData, type PixelsOptions, preparePixels } from './pixel-io.js';
import { type ImageTensor, prepareTensor, type TensorOptions } from './tensor.js';

type OperationMethods = { [Name in keyof Operations]: (...args: ArgumentsOf<Operations[Name]>) => KilnImage };

type FormatOfArray<Data> = Data extends Float32Array ? 'f32' : Data extends Uint16Array ? 'u16' : 'u8';

/** An image that stays with the backend until it is disposed of. */
export type KeptImage = KilnImage & Kept;

export interface KilnImage extends OperationMethods {}

/** A lazy, immutable image. Each operation gives a new one, and nothing is computed until a result is asked for. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block adds the interface's methods
export class KilnImage implements Computable<Pixels> {
  /** @internal */
  readonly node: ImageNode;
  /** @internal */
  readonly session: Session;
  /** @internal That of the file which the chain began with. */
  readonly metadata: Metadata | undefined;

  static {
    for (const name of OPERATION_NAMES) {
      function method(this: KilnImage, argument?: unknown, ...others: unknown[]): KilnImage {
        if (others.some((other) => other !== undefined)) {
          throw invalidParameter(name, 'the parameters', 'one value, or one object that names them', [
            argument,
            ...others,
          ]);
        }
        return this.derive(lowerWithin(this.session, this.node, name, argument));
      }
      Object.defineProperty(KilnImage.prototype, name, { value: method, writable: true, configurable: true });
    }
  }

  /** @internal */
  constructor(session: Session, node: ImageNode, metadata?: Metadata) {
    this.session = session;
    this.node = node;
    this.metadata = metadata;
  }

  /** @internal The next image in this one's chain. */
  derive(node: ImageNode): KilnImage {
    return new KilnImage(this.session, node, this.metadata);
  }

  get width(): number {
    return this.node.type.width;
  }

  get height(): number {
    return this.node.type.height;
  }

  get format(): PixelFormat {
    return this.node.type.format as PixelFormat;
  }

  get colorSpace(): ColorSpace {
    return this.node.type.colorSpace as ColorSpace;
  }

  /** Applies steps that are given as data. */
  apply(steps: readonly Step[] | Recipe, options?: ApplyOptions): KilnImage {
    return this.derive(lowerSteps(this.session, this.node, steps, options));
  }

  /** Applies an effect that `pixelFunction()` made. Its parameters are uniforms, so new values compile nothing. */
  shade<Values>(effect: PixelFunction<Values>, parameters?: NoInfer<Values>): KilnImage {
    if (!effect?.lower) throw invalidParameter('shade', 'the effect', 'what pixelFunction() returns', effect);
    return this.derive(effect.lower(this.node, parameters));
  }

  /** Pins this result, so that chains which start from it do not compute it again. */
  keep(): KeptImage {
    const { node, handle } = pin(this.session, this.node);
    return Object.assign(this.derive(node), handle);
  }

  /** RGBA with straight alpha, in the format that is named, or that of `into`, or else the image's own. */
  pixels<Into extends PixelData>(options: PixelsOptions & { into: Into }): Promise<Pixels<FormatOfArray<Into>>>;
  pixels<Format extends PixelFormat = PixelFormat>(options?: PixelsOptions<Format>): Promise<Pixels<Format>>;
  pixels(options?: PixelsOptions): Promise<Pixels> {
    return this.session.request('pixels', () => preparePixels(this.session, this.node, options));
  }

  /** A model's input: (value − mean) / deviation in float32, for values in 0..1. */
  toTensor(options?: TensorOptions): Promise<ImageTensor> {
    return this.session.request('toTensor', () => prepareTensor(this.node, options));
  }

  /** Writes RGBA rows, in the image's format, into a buffer on the engine's device. Nothing is read back. */
  toGpuBuffer(buffer: GPUBuffer, options?: ToGpuBufferOptions): Promise<void> {
    return this.session.request('toGpuBuffer', () => prepareBufferWrite(this.session, this.node, buffer, options));
  }

  /** Draws the image, with straight alpha, on a texture of its size on the engine's device. Nothing is read back. */
  toGpuTexture(texture: GPUTexture): Promise<void> {
    return this.session.request('toGpuTexture', () => prepareTextureWrite(this.session, this.node, texture));
  }

  /** The bytes of a file in that format. */
  encode(format: FileFormat, options?: EncodeOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.session.request('encode', () => prepareEncode(this.session, this.node, format, options, this));
  }

  /** Writes a file, whole or not at all, and creates missing folders. */
  save(path: string, options?: SaveOptions): Promise<void> {
    return this.session.request('save', () => prepareSave(this.session, this.node, path, options, this));
  }

  /** Shows the image on a canvas. On the GPU that is a render pass, and nothing is read back. */
  draw(canvas: Canvas, options?: DrawOptions): Promise<void> {
    return this.session.request('draw', () => prepareDraw(this.session, this.node, canvas, options));
  }

  /** Counts the pixels that are not fully transparent. */
  histogram<Channel extends HistogramChannel = 'red' | 'green' | 'blue'>(
    options?: HistogramOptions<Channel>,
  ): ArrayQuery<Histogram<Channel>, 'u32'> {
    return queryHistogram(this.session, this.node, options, arrayOf);
  }

  /** Describes the pixels that are not fully transparent. */
  stats(): ArrayQuery<Stats, 'f32'> {
    return queryStats(this.session, this.node, arrayOf);
  }

  /** The colours that the visible pixels come down to, the commonest first. By default there are at most 5. */
  mainColors(options?: { count?: number } & Abortable): Promise<MainColor[]> {
    return this.session.request('mainColors', () => prepareMainColors(this.node, options));
  }

  /** The pixels, or one channel of them, as a lazy array in reading order. */
  toArray(options: ToArrayOptions & { format: 'f32' }): KilnArray<'f32'>;
  toArray(options: ToArrayOptions & ({ format: 'u8' | 'u16' } | { channels: 'packed' })): KilnArray<'u32'>;
  toArray(options?: ToArrayOptions): KilnArray<'u32' | 'f32'>;
  toArray(options?: ToArrayOptions): KilnArray<'u32' | 'f32'> {
    return arrayOf(this.session, nodesOfImage(this.node, options));
  }

  /** The plan that would compute this image now. Nothing runs. */
  explain(): PlanReport {
    this.session.assertOpen('explain');
    return this.session.explain([{ node: this.node }]);
  }

  [RESULT](): Promise<Pixels> {
    return this.pixels();
  }
}

/** @internal */
export function arrayOf<Type extends ElementType>(session: Session, nodes: ArrayNodes<Type>): KilnArray<Type> {
  return new KilnArray(session, nodes, (node) => new KilnImage(session, node));
}
