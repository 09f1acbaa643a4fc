import type { UserModule } from '../wgsl/user-source.js';
import type { Call, CpuTile } from './cpu-pass.js';
import type { Bindings } from './gpu-pass.js';
import type { Input } from './nodes.js';

/** A function from one pixel's colour and position to its new colour, with its parameters bound. */
export interface PointwiseStep {
  readonly name: string;
  /** Declares `fn apply(color: vec4f, position: vec2i) -> vec4f`, and any uniforms and buffers that it reads. */
  readonly wgsl: string;
  readonly bindings: Bindings;
  /** What `wgsl` was made from, where a user wrote it. */
  readonly userModule?: UserModule;
  /** The nodes that it reads, beside the image itself. */
  readonly inputs?: readonly Input[];
  /** It starts from the stored values of its input, and its own result is rounded as if it were stored. */
  readonly isolated?: boolean;
  /** Alpha stays as it is, so a run need not clamp it again. */
  readonly keepsAlpha?: boolean;
  /** Each of red, green and blue depends on that channel alone, and not on its position. It keeps alpha too. */
  readonly perChannel?: boolean;
  /** Roughly how many multiply-adds a pixel takes, where that is far more than a colour matrix's. */
  readonly cost?: number;
  /** A call to `entry(x, y, count, span, ...args)`, which changes the span in place. Without it, nothing changes. */
  cpu?(tile: CpuTile): Call;
  /** A shortcut for when the step is alone between two u8 images: a call to `entry(result, source, ...args)`. */
  cpuBytes?(tile: CpuTile): Call;
}
