import type { Abortable } from '../../core/async/abort.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { invalidParameter } from '../../core/parameters.js';
import type { PixelFormat, Pixels } from '../../core/pixels.js';
import type { FileFormat } from '../../formats/file-formats.js';
import type { Metadata } from '../../formats/header.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { ArrayNodes, ElementType } from '../../kernel-kit/array/array.js';
import type { ArgumentsOf, OptionsOf } from '../../operations/operation.js';
import { type ApplyOptions, lowerSteps, type Recipe } from '../../operations/recipe.js';
import { lowerWithin, OPERATION_NAMES, type Operations, type Step } from '../../operations/registry.js';
import type { PlanReport } from '../../plan/report.js';
import { type Kept, pin } from '../../runtime/pin.js';
import type { Session } from '../../runtime/session.js';
import { type ArrayQuery, KilnArray } from '../array/array.js';
import { nodesOfImage, type ToArrayOptions } from '../array/images.js';
import type { Canvas, Dom } from '../canvas/canvas.js';
import { type DrawOptions, prepareDraw } from '../canvas/drawing.js';
import type { PixelFunction, ShadeValues } from '../custom/pixel-function.js';
import type { EncodeOptions, SaveOptions } from '../files/encode-options.js';
import { prepareEncode, prepareSave } from '../files/saving.js';
import type { MainColor } from '../palette/main-colors.js';
import { type Computable, RESULT } from '../query.js';
import { nodeOfFeedback } from './feedback.js';
import { prepareBufferWrite, prepareTextureWrite, type ToGpuBufferOptions } from './hand-offs.js';
import { type Letterbox, type LetterboxOptions, letterboxOf } from './letterbox.js';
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
import type { Planes } from './plane-io.js';
import type { TensorOptions } from './tensor-options.js';
import { type PlanesOptions, preparePlanes } from './to-planes.js';
import {
  type GpuTensor,
  type GpuTensorOptions,
  type ImageTensor,
  prepareGpuTensor,
  prepareTensor,
} from './to-tensor.js';
import { prepareVideoFrame, type ToVideoFrameOptions } from './to-video-frame.js';
import { prepareTrim, type TrimBorderOptions, type Trimmed } from './trim-border.js';

/** Every operation but `convert` and `distance` keeps the format. */
type OperationMethods<Format extends PixelFormat> = {
  [Name in Exclude<keyof Operations, 'convert' | 'distance'>]: (
    ...args: ArgumentsOf<Operations[Name]>
  ) => KilnImage<Format>;
};

type Conversion = OptionsOf<Operations['convert']> & object;

/** As a `this`, it passes a plain `KilnImage` on to the next overload. */
type OfKnownFormat<Format extends PixelFormat> = PixelFormat extends Format ? never : KilnImage<Format>;

declare const RULED_OUT: unique symbol;

type FormatOfArray<Data> = Data extends Float32Array ? 'f32' : Data extends Uint16Array ? 'u16' : 'u8';

/** An image that stays with the backend until it is disposed of. */
export type KeptImage<Format extends PixelFormat = PixelFormat> = KilnImage<Format> & Kept;

export interface KilnImage<Format extends PixelFormat = PixelFormat> extends OperationMethods<Format> {
  /**
   * Never set. An image of any format may be assigned to a variable of any other, as in programs that were written
   * before images had formats in their types. This stops the compiler from taking a choice of two for one of them.
   */
  readonly [RULED_OUT]?: { [Other in Exclude<PixelFormat, Format> | 'none']?: true };
  convert<To extends PixelFormat>(parameters: To | (Conversion & { format: To })): KilnImage<To>;
  convert(parameters: Conversion & { format?: undefined }): KilnImage<Format>;
  convert(parameters?: PixelFormat | Conversion): KilnImage;
  distance(...args: ArgumentsOf<Operations['distance']>): KilnImage<'f32'>;
}

/** A lazy, immutable image. Each operation gives a new one, and nothing is computed until a result is asked for. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block adds the interface's methods
export class KilnImage<Format extends PixelFormat = PixelFormat> implements Computable<Pixels> {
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
  shade<Values>(effect: PixelFunction<Values>, parameters?: NoInfer<ShadeValues<Values>>): KilnImage<Format> {
    if (!effect?.lower) throw invalidParameter('shade', 'the effect', 'what pixelFunction() returns', effect);
    return this.derive(effect.lower(this.node, parameters, this.session));
  }

  /**
   * For a frame of a video or an animation: gives `step` what it returned for the frame before. For a first frame or a
   * still, it gets this image. Its result must have this image's size, and is converted to its format and colour space.
   */
  feedback(step: (previous: KilnImage<Format>) => KilnImage): KilnImage<Format> {
    return this.derive(nodeOfFeedback(this, step));
  }

  /** Fits the image to a model's box as `resize` does, and says where it went, so that results can be mapped back. */
  letterbox(options: LetterboxOptions): Letterbox<Format> {
    return letterboxOf(this, options);
  }

  /** Cuts off a plain border, and says where the rest lay. A picture that is all border stays whole. */
  trimBorder(options?: TrimBorderOptions): Promise<Trimmed<Format>> {
    return this.session.request('trimBorder', () => prepareTrim(this, options));
  }

  /** Pins this result, so that chains which start from it do not compute it again. */
  keep(): KeptImage<Format> {
    const { node, handle } = pin(this.session, this.node);
    return Object.assign(this.derive(node), handle);
  }

  /** RGBA with straight alpha, in the format that is named, or that of `into`, or else the image's own. */
  pixels<Into extends PixelData>(options: PixelsOptions & { into: Into }): Promise<Pixels<FormatOfArray<Into>>>;
  pixels<Own extends PixelFormat>(
    this: OfKnownFormat<Own>,
    options?: Abortable & { format?: undefined; into?: undefined },
  ): Promise<Pixels<Own>>;
  pixels<Named extends PixelFormat = PixelFormat>(options?: PixelsOptions<Named>): Promise<Pixels<Named>>;
  pixels(options?: PixelsOptions): Promise<Pixels> {
    return this.session.request('pixels', () => preparePixels(this.session, this.node, options));
  }

  /** Planes of luma and chroma, as video encoders take them. What is translucent is laid over black. */
  planes(options?: PlanesOptions): Promise<Planes> {
    return this.session.request('planes', () => preparePlanes(this.session, this.node, options));
  }

  /** A frame for a `VideoEncoder` or a track, which the caller must close. */
  toVideoFrame(options: ToVideoFrameOptions): Promise<Dom<'VideoFrame'>> {
    return this.session.request('toVideoFrame', () => prepareVideoFrame(this.session, this.node, options));
  }

  /** A model's input: (value − mean) / deviation in float32, for values in 0..1. */
  toTensor(options?: TensorOptions): Promise<ImageTensor> {
    return this.session.request('toTensor', () => prepareTensor(this.node, options));
  }

  /** The same tensor, in a buffer on the engine's device. Nothing is read back. */
  toGpuTensor(options?: GpuTensorOptions): Promise<GpuTensor> {
    return this.session.request('toGpuTensor', () => prepareGpuTensor(this.session, this.node, options));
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
  toArray<Own extends PixelFormat>(
    this: OfKnownFormat<Own>,
    options?: { channels?: Exclude<ToArrayOptions['channels'], 'packed'>; format?: undefined },
  ): KilnArray<Own extends 'f32' ? 'f32' : 'u32'>;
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
