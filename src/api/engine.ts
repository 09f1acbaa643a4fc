/// <reference lib="esnext.disposable" preserve="true" />
// The public face of a session. Each method checks its arguments and builds nodes; none computes anything itself.
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { allFinished, ignore } from '../core/async/promises.js';
import { isPlainObject } from '../core/errors.js';
import { invalidParameter, parseOptions } from '../core/parameters.js';
import type { PixelFormat, Pixels } from '../core/pixels.js';
import type { KilnLut } from '../operations/inputs.js';
import type { GradientStop } from '../operations/painting/gradient.js';
import type { ApplyOptions, Recipe } from '../operations/recipe.js';
import type { Profile } from '../plan/profile.js';
import type { Session } from '../runtime/session.js';
import type { KilnAnimation } from './animation/animation.js';
import { animationOfFrames, type FrameSource, type FromFramesOptions } from './animation/from-frames.js';
import type { OpenAnimationOptions } from './animation/opening.js';
import type { KilnArray } from './array/array.js';
import { type ArrayData, type ArrayOptions, type ElementTypeOf, nodesOfData } from './array/io.js';
import { type Dom, isOpenVideoFrame, type VisualSource } from './canvas/canvas.js';
import type { KernelOptions, KernelResults, KilnKernel } from './custom/kernel.js';
import type { KindsOfResults, ResultKinds, ResultsOfKinds } from './custom/results.js';
import type { FileInfo } from './files/info.js';
import { openLut } from './files/lut-files.js';
import { type FileSource, loadFile, type OpenOptions, openFile } from './files/opening.js';
import { type FromPlanesOptions, nodeOfPlanes, type PlaneSource } from './image/from-planes.js';
import { type FromTensorOptions, nodeOfTensor, type TensorSource } from './image/from-tensor.js';
import { type GpuBufferSource, nodeOfGpuBuffer, nodeOfGpuTexture } from './image/hand-offs.js';
import { arrayOf, KilnImage } from './image/image.js';
import { type FromPixelsOptions, nodeOfPixels, type PixelSource } from './image/pixel-io.js';
import { LiveChain, type StepDefinition } from './live/live-chain.js';
import { type FromColorOptions, type FromGradientOptions, nodeOfColor, nodeOfGradient } from './painting/new-images.js';
import type { FromTextOptions } from './painting/text.js';
import { type Computable, RESULT } from './query.js';
import type { Repeatable, RepeatOptions, RepeatResult, RepeatStep, StateOf } from './repeat/repeat.js';
import type { OpenVideoOptions, VideoSource } from './video/options.js';
import type { KilnVideo } from './video/video.js';

/** What `run` takes: an image, a query, or what `pixels`, `encode`, `save` or `ready` has just returned. */
export type Requestable = Computable<unknown> | Promise<unknown>;

export type ResultOf<Request> =
  Request extends KilnImage<infer Format> ? Pixels<Format> : Request extends Computable<infer T> ? T : Awaited<Request>;

export type ResultsOf<Requests> = {
  -readonly [Key in keyof Requests]: ResultOf<Requests[Key]>;
};

/** An image that may hold a texture until it is disposed of. */
export type ImportedFrame = KilnImage & Disposable & { dispose(): void };

/** Makes images, and computes them on one backend. */
export class KilnEngine implements AsyncDisposable {
  /** @internal */
  readonly session: Session;

  /** @internal */
  constructor(session: Session) {
    this.session = session;
  }

  get backend(): 'gpu' | 'cpu' {
    return this.session.backend.kind;
  }

  /** The device that computes, in words. */
  get description(): string {
    return this.session.backend.description;
  }

  /** The device, to make buffers and textures on. The CPU backend has none. */
  get device(): GPUDevice | undefined {
    return this.session.backend.device;
  }

  /** The timings of the request that finished last, if the engine was made with `profile`. */
  get lastProfile(): Profile | undefined {
    return this.session.lastProfile;
  }

  /** Decodes a file, upright and by default in sRGB. In a browser it also takes a canvas, a video and the like. */
  async open(source: FileSource | VisualSource, options?: OpenOptions): Promise<KilnImage> {
    this.session.assertOpen('open');
    const { node, metadata } = await openFile(this.session, source, options);
    return new KilnImage(this.session, node, metadata);
  }

  /** Reads a file's size, format, colour space, density, date and camera, and decodes no pixel. */
  async readInfo(source: FileSource, options?: Abortable): Promise<FileInfo> {
    this.session.assertOpen('readInfo');
    const { signal } = parseOptions('readInfo', { signal: signalParameter }, options);
    const read = async (): Promise<FileInfo> => {
      const file = await loadFile(this.session, 'readInfo', source, signal);
      return (await import('./files/info.js')).infoOf(file);
    };
    return this.session.admit(read, signal);
  }

  /** Reads a .cube file, 1D or 3D, for the `lut` operation. */
  openLut(source: FileSource, options?: Abortable): Promise<KilnLut> {
    return openLut(this.session, source, options);
  }

  fromPixels(pixels: PixelSource, options?: FromPixelsOptions): KilnImage {
    this.session.assertOpen('fromPixels');
    return new KilnImage(this.session, nodeOfPixels(this.session, pixels, options));
  }

  /** An image of one CSS colour. It is made on the backend, when it is needed. */
  fromColor<Format extends PixelFormat = 'u8'>(color: string, options: FromColorOptions<Format>): KilnImage<Format> {
    this.session.assertOpen('fromColor');
    return new KilnImage(this.session, nodeOfColor(this.session, color, options));
  }

  /** The same for a linear or radial gradient. */
  fromGradient<Format extends PixelFormat = 'u8'>(
    stops: readonly GradientStop[],
    options: FromGradientOptions<Format>,
  ): KilnImage<Format> {
    this.session.assertOpen('fromGradient');
    return new KilnImage(this.session, nodeOfGradient(this.session, stops, options));
  }

  /** An image of text, in any script. The text is never markup. */
  async fromText(text: string, options?: FromTextOptions): Promise<KilnImage<'u8'>> {
    this.session.assertOpen('fromText');
    return new KilnImage(
      this.session,
      await (await import('./painting/text.js')).nodeOfText(this.session, text, options),
    );
  }

  /** An image of planes of luma and chroma, as video decoders give them. They are converted as its first pass loads them. */
  fromPlanes(planes: PlaneSource, options?: FromPlanesOptions): KilnImage {
    this.session.assertOpen('fromPlanes');
    return new KilnImage(this.session, nodeOfPlanes(this.session, planes, options));
  }

  /** An image of RGBA rows in a buffer on the engine's device. Each request that uses it reads the buffer. */
  fromGpuBuffer(source: GpuBufferSource): KilnImage {
    return new KilnImage(this.session, nodeOfGpuBuffer(this.session, source));
  }

  /** An image of a texture on the engine's device. Each request that uses it reads the texture. */
  fromGpuTexture(texture: GPUTexture): KilnImage {
    return new KilnImage(this.session, nodeOfGpuTexture(this.session, texture));
  }

  /**
   * Like `open`, but the frame goes straight to a texture where the browser allows, with no copy on the host. Dispose of
   * the image once its results have been asked for.
   */
  async importVideoFrame(frame: Dom<'VideoFrame'>): Promise<ImportedFrame> {
    this.session.assertOpen('importVideoFrame');
    if (!isOpenVideoFrame(frame)) throw invalidParameter('importVideoFrame', 'the frame', 'an open VideoFrame', frame);
    const own = frame.clone();
    try {
      const onGpu = await (await import('./image/video-frames.js')).nodeOfFrameOnGpu(this.session, own);
      const { node, dispose } = onGpu ?? { ...(await openFile(this.session, own, {})), dispose: ignore };
      return Object.assign(new KilnImage(this.session, node), { dispose, [Symbol.dispose]: dispose });
    } finally {
      own.close();
    }
  }

  /** Undoes `toTensor`. A tensor on the host is copied, and one on the GPU is read by each request that uses it. */
  fromTensor(tensor: TensorSource, options?: FromTensorOptions): KilnImage<'f32'> {
    this.session.assertOpen('fromTensor');
    return new KilnImage(this.session, nodeOfTensor(this.session, tensor, options));
  }

  /** Opens a GIF, an animated WebP or a TIFF's pages, and decodes no frame yet. Any other image is an animation of one frame. */
  async openAnimation(source: FileSource, options?: OpenAnimationOptions): Promise<KilnAnimation> {
    this.session.assertOpen('openAnimation');
    return (await import('./animation/opening.js')).openAnimation(this.session, source, options);
  }

  /** An animation of images that all have one size. Those of an iterator are taken one at a time, as they are needed. */
  fromFrames(frames: Iterable<FrameSource> | AsyncIterable<FrameSource>, options?: FromFramesOptions): KilnAnimation {
    this.session.assertOpen('fromFrames');
    return animationOfFrames(this.session, frames, options);
  }

  /** Opens an MP4, MOV, WebM, MKV or Y4M file, or a pipe. Frames are read and decoded as they are needed. */
  async openVideo(source: VideoSource, options?: OpenVideoOptions): Promise<KilnVideo> {
    this.session.assertOpen('openVideo');
    return (await import('./video/opening.js')).openVideo(this.session, source, options);
  }

  /** An array of the numbers in a `Uint32Array`, `Int32Array` or `Float32Array`. */
  array<Data extends ArrayData>(data: Data, options?: ArrayOptions): KilnArray<ElementTypeOf<Data>> {
    this.session.assertOpen('array');
    return arrayOf(this.session, nodesOfData(data, options));
  }

  /** Links steps to a source. Both can be changed, and only what a change touches is computed again. */
  live(source: KilnImage, steps?: readonly StepDefinition[] | Recipe, options?: ApplyOptions): LiveChain {
    return new LiveChain(this.session, source, steps, options);
  }

  /** Checks a compute shader in WGSL, and gives a kernel to dispatch. It needs the GPU backend. */
  kernel<const Kinds extends ResultKinds>(
    wgsl: string,
    options: KernelOptions & { results: Kinds },
  ): Promise<KilnKernel<ResultsOfKinds<Kinds>>>;
  /** With `results`, what comes back is as `Results` says. Without it, `Results` is taken on trust. */
  kernel<Results = KernelResults>(
    wgsl: string,
    options?: KernelOptions & { results?: KindsOfResults<NoInfer<Results>> },
  ): Promise<KilnKernel<Results>>;
  async kernel(wgsl: string, options?: KernelOptions): Promise<KilnKernel> {
    const { createKernel } = await import('./custom/kernel.js');
    return createKernel(this.session, wgsl, options);
  }

  /** Takes a state through a step many times, or until a measure of it says stop, in memory that does not grow. */
  async repeat<Start extends Repeatable<Start>, Measure extends Requestable>(
    start: Start,
    step: RepeatStep<StateOf<Start>>,
    options: RepeatOptions<StateOf<Start>, Measure>,
  ): Promise<RepeatResult<StateOf<Start>>> {
    return (await import('./repeat/repeat.js')).repeat(this, start, step, options);
  }

  /** Computes several results in one submission, and what they share only once. An image gives its pixels. */
  async run<const Requests extends Readonly<Record<string, Requestable>>>(
    requests: Requests,
    options?: Abortable,
  ): Promise<ResultsOf<Requests>> {
    if (!isPlainObject(requests)) throw invalidParameter('run', 'the requests', 'an object', requests);
    const { signal } = parseOptions('run', { signal: signalParameter }, options);
    const entries = Object.entries(requests);
    const results = entries.map(([key, request]) => {
      if (request instanceof Promise) return request;
      if (typeof request?.[RESULT] === 'function') return request[RESULT]();
      return Promise.reject(invalidParameter('run', key, 'an image, an array, a query or a promise', request));
    });
    this.session.combine(results, signal);
    const values = await allFinished(results);
    return Object.fromEntries(entries.map(([key], i) => [key, values[i]])) as ResultsOf<Requests>;
  }

  /** Lets the requests under way finish, then frees the device and the workers. A script exits without it too. */
  dispose(): Promise<void> {
    return this.session.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}
