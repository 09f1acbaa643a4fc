import type { Region } from '../core/region.js';
import type { WgslModule } from '../wgsl/module.js';
import type { UserModule } from '../wgsl/user-source.js';
import type { Call, CpuTile, SpanCall, Views } from './cpu-pass.js';
import type { Bindings } from './gpu-pass.js';
import type { Input } from './nodes.js';

/** Promises about a step that let a run do less. Each may be left out. */
export interface StepTraits {
  /** It starts from the stored values of its input, and its own result is rounded as if it were stored. */
  readonly isolated?: boolean;
  /** Alpha stays as it is, so a run need not clamp it again. */
  readonly keepsAlpha?: boolean;
  /** Its result depends on the pixel's colour alone: not on its position, nor on another image. */
  readonly byColorAlone?: boolean;
  /** Each of red, green and blue depends on that channel alone. This implies the two above. */
  readonly perChannel?: boolean;
  /** Roughly how many multiply-adds a pixel takes, where that is far from a colour matrix's. */
  readonly cost?: number;
}

/** A function from one pixel's colour and position to its new colour, with its parameters bound. */
export interface PointwiseStep extends StepTraits {
  readonly name: string;
  /** Declares `fn apply(color: vec4f, position: vec2i) -> vec4f`. A step without it leaves colours as they are. */
  readonly wgsl?: WgslModule;
  readonly bindings?: Bindings;
  /** What `wgsl` was made from, where a user wrote it. */
  readonly userModule?: UserModule;
  /** A promise that outside this region, which may be empty, every pixel stays as it is. */
  readonly changes?: Region;
  /** The nodes that it reads, beside the image itself. */
  readonly inputs?: readonly Input[];
  /** As a kernel's. */
  prepareCpu?(): Promise<unknown>;
  /** The call that changes a span in place. */
  cpu?(tile: CpuTile): SpanCall;
  /** A shortcut for when the step is alone between two images of RGBA bytes. */
  cpuBytes?(views: Views, tile: CpuTile): Call;
  /** A shortcut for an isolated step that makes RGBA bytes of one channel of bytes. The rest of its run follows. */
  cpuFromPlane?(views: Views, tile: CpuTile): Call;
}
