import { KilnError } from '../core/errors.js';
import type { GpuTraits } from '../graph/gpu-pass.js';
import type { CachedNode, SourceNode } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { UserModule } from '../wgsl/user-source.js';
import type { Plan } from './plan.js';
import type { Profile } from './profile.js';
import type { PlanReport } from './report.js';

declare global {
  // These merge with the DOM's types where a project has them, and stand in for them where it has not.
  interface GPUDevice {}
  interface GPUAdapter {}
  namespace WebAssembly {
    interface Instance {}
    interface Module {}
  }
}

/** Makes the plan when its turn comes, since what the backend holds by then decides which passes are needed. */
export type PlanMaker = (isHeld: (node: CachedNode) => boolean) => Plan;

export interface ExecuteOptions {
  readonly signal?: AbortSignal;
  /** Called with each plan just before it runs. */
  readonly onPlan?: (plan: PlanReport) => void;
}

/** What the engine asks of a backend. Calls take effect in the order that they are made. */
export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  /** The device, in words. */
  readonly description: string;
  readonly device?: GPUDevice;
  /** It may plan more than once, to try again after a fault. */
  execute(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile>;
  /** Says how the plan would run now, and runs nothing. */
  explain(makePlan: PlanMaker): PlanReport;
  /** Only on a GPU: compiles the shaders that the plan needs, and runs nothing. */
  compile?(makePlan: PlanMaker): Promise<void>;
  /**
   * Only on a GPU, for a caller that is about to read a new source from the top down. It may give a function to call
   * with the bottom of each band of rows, which copies the band for its upload while it is in the host's cache.
   */
  stageAhead?(source: SourceNode<ImageType>): ((bottom: number) => void) | undefined;
  /** Only on a GPU: has its compiler check a user's WGSL, and gives the limits that the kernel must keep to. */
  validate?(source: UserModule): Promise<GpuTraits>;
  /** Only on the CPU: told how much work, in multiply-adds, is all that will come, so as to start its workers early or never. */
  expect?(work: number): void;
  /** Only on the CPU: memory for a source that its workers can reach, which holds junk. It may have none to give. */
  lend?(byteLength: number): Uint8Array | undefined;
  /** Drops a cached value, and calls `released` before any later request is planned. */
  release(node: CachedNode, released: () => void): void;
  /** Lets the requests under way finish, then frees everything. */
  dispose(): Promise<void>;
}

/** A driver's refusal of a shader in which no user's mistake was found. The CPU may still do the work. */
export class CompileFailure extends KilnError {}
