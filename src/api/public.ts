// What every entry point exports, beside its own createEngine.

export type { Abortable } from '../core/abort.js';
export { KilnError, type KilnErrorCode } from '../core/errors.js';
export type { ParameterInfo } from '../core/parameters.js';
export type { PixelFormat, Pixels } from '../core/pixels.js';
export type { FileFormat } from '../formats/file-formats.js';
export type { PassProfile, Profile } from '../graph/profile.js';
export type { DispatchReport, PassReport, PlanReport } from '../graph/report.js';
export { toTrace } from '../graph/trace.js';
export type { KilnLut } from '../operations/inputs.js';
export { type ApplyOptions, type InputInfo, listInputs, type Recipe } from '../operations/recipe.js';
export { parseRecipe } from '../operations/recipe-file.js';
export { listOperations, type OperationInfo, type Step } from '../operations/registry.js';
export type { AnimationFrame, KilnAnimation } from './animation/animation.js';
export type { AnimationFormat } from './animation/codecs.js';
export type { FrameSource, FromFramesOptions } from './animation/from-frames.js';
export type { OpenAnimationOptions } from './animation/opening.js';
export type { AnimationEncodeOptions, AnimationSaveOptions } from './animation/saving.js';
export type { ArrayQuery, ElementType, KeptArray, KilnArray, ScanOptions } from './array.js';
export type { ArrayHistogramOptions } from './array-bins.js';
export type { ToArrayOptions, ToImageOptions } from './array-images.js';
export type { ArrayOptions, ReadOptions } from './array-io.js';
export type { KeptBuffer, KilnBuffer } from './custom/buffer.js';
export type { DispatchSize } from './custom/dispatch-size.js';
export type { KernelOptions, KilnKernel } from './custom/kernel.js';
export {
  type PixelContext,
  type PixelFunction,
  type PixelFunctionOptions,
  pixelFunction,
} from './custom/pixel-function.js';
export type { DrawOptions } from './drawing.js';
export type { KilnEngine } from './engine.js';
export type { GpuBufferSource, ToGpuBufferOptions } from './hand-offs.js';
export type { KeptImage, KilnImage } from './image.js';
export type { LiveChain, LiveStep, StepDefinition } from './live-chain.js';
export type { ChannelStats, Histogram, HistogramOptions, Stats } from './measurements.js';
export type { OpenOptions } from './opening.js';
export type { EngineOptions } from './options.js';
export type { PassOutput } from './pass-outputs.js';
export type { FromPixelsOptions, PixelSource, PixelsOptions } from './pixel-io.js';
export type { Query } from './query.js';
export type { EncodeOptions, SaveOptions } from './saving.js';
export type { ImageTensor, TensorOptions } from './tensor.js';
