// What every entry point exports, beside its own createEngine.

export type { Abortable } from '../core/async/abort.js';
export type { ColorSpace } from '../core/color-spaces.js';
export { KilnError, type KilnErrorCode } from '../core/errors.js';
export type { ParameterInfo } from '../core/parameters.js';
export type { PixelFormat, Pixels } from '../core/pixels.js';
export type { AnimationFormat, FileFormat } from '../formats/file-formats.js';
export type { VideoFormat } from '../formats/video/video-formats.js';
export type { ParameterDeclaration } from '../operations/custom-parameters.js';
export type { OperationInfo } from '../operations/descriptions.js';
export type { KilnLut } from '../operations/inputs.js';
export type { DrawnShape } from '../operations/painting/draw-shapes.js';
export type { GradientStop } from '../operations/painting/gradient.js';
export type { ApplyOptions, InputInfo, Recipe } from '../operations/recipe.js';
export { parseRecipe } from '../operations/recipe-file.js';
export type { Step } from '../operations/registry.js';
export type { PassProfile, Profile } from '../plan/profile.js';
export type { DispatchReport, PassReport, PlanReport } from '../plan/report.js';
export { toTrace } from '../plan/trace.js';
export type { EngineOptions } from '../runtime/options.js';
export type { PassOutput } from '../runtime/pass-outputs.js';
export type { AnimationFrame, KilnAnimation } from './animation/animation.js';
export type { FrameSource, FromFramesOptions } from './animation/from-frames.js';
export type { OpenAnimationOptions } from './animation/opening.js';
export type { AnimationEncodeOptions, AnimationSaveOptions } from './animation/saving.js';
export type { ArrayQuery, ElementType, KeptArray, KilnArray, ScanOptions } from './array/array.js';
export type { ArrayHistogramOptions } from './array/bins.js';
export type { ToArrayOptions, ToImageOptions } from './array/images.js';
export type { ArrayOptions, ReadOptions } from './array/io.js';
export type { DrawOptions } from './canvas/drawing.js';
export type { KeptBuffer, KilnBuffer } from './custom/buffer.js';
export type { DispatchSize } from './custom/dispatch-size.js';
export type { KernelOptions, KilnKernel } from './custom/kernel.js';
export { type CustomOperation, customOperation } from './custom/operation.js';
export {
  type PixelContext,
  type PixelFunction,
  type PixelFunctionOptions,
  pixelFunction,
} from './custom/pixel-function.js';
export type { ImportedFrame, KilnEngine } from './engine.js';
export type { EncodeOptions, SaveOptions } from './files/encode-options.js';
export type { FileInfo } from './files/info.js';
export type { OpenOptions } from './files/opening.js';
export type { PlaneSource } from './image/from-planes.js';
export type { TensorSource } from './image/from-tensor.js';
export type { GpuBufferSource, ToGpuBufferOptions } from './image/hand-offs.js';
export type { KeptImage, KilnImage } from './image/image.js';
export type { Letterbox } from './image/letterbox.js';
export type { ChannelStats, Histogram, HistogramOptions, Stats } from './image/measurements.js';
export type { FromPixelsOptions, PixelSource, PixelsOptions } from './image/pixel-io.js';
export type { PlanesColorSpace } from './image/plane-colors.js';
export type { Planes, PlanesFormat } from './image/plane-io.js';
export type { TensorOptions } from './image/tensor-options.js';
export type { GpuTensor, ImageTensor } from './image/to-tensor.js';
export type { Trimmed } from './image/trim-border.js';
export { listInputs, listOperations } from './listing.js';
export type { LiveChain, LiveStep, StepDefinition } from './live/live-chain.js';
export type { FromTextOptions } from './painting/text.js';
export type { MainColor } from './palette/main-colors.js';
export type { Query } from './query.js';
export type { RepeatResult } from './repeat/repeat.js';
export type { OpenVideoOptions, VideoEncodeOptions, VideoProgress, VideoSaveOptions } from './video/options.js';
export type { FrameTime, KilnVideo, KilnVideoFrame } from './video/video.js';
