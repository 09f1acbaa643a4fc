import { choice, integer, type Parameter, satisfying, type ValuesOf } from '../core/parameters.js';
import { DEFAULT_MAX_PIXELS } from '../core/pixels.js';
import type { OperationLike } from '../operations/custom.js';
import type { Profile } from '../plan/profile.js';
import type { PlanReport } from '../plan/report.js';
import type { PassOutput } from './pass-outputs.js';

export const BACKEND_CHOICES = ['auto', 'gpu', 'cpu'] as const;

export interface EngineOptions {
  /** `auto`, the default, takes a hardware GPU or else the CPU. `gpu` takes any adapter, a software one too. */
  backend?: (typeof BACKEND_CHOICES)[number];
  /** A device to share. Kiln never destroys it. */
  device?: GPUDevice;
  /** Time each request, for `lastProfile`. A function is also called with each profile. */
  profile?: boolean | ((profile: Profile) => void);
  /** The most bytes of GPU memory to hold in images and arrays; by default 2 GiB, and less on a small machine. */
  memoryBudget?: number;
  /** How many requests the GPU may have under way at once; by default 3. */
  framesInFlight?: number;
  /** How many threads the CPU backend may use, the calling one included; by default one for each core. */
  threads?: number;
  /** The largest image to accept; by default 16,384 × 16,384 pixels. */
  maxPixels?: number;
  /** The most steps in one list or recipe; by default 10,000. */
  maxSteps?: number;
  /** How many pixels away any filter may read. By default each has a limit of its own, which suits its cost. */
  maxRadius?: number;
  /** Called with each request's plan just before it runs, and again if a fault makes Kiln plan the request anew. */
  onPlan?: (plan: PlanReport) => void;
  /** Called with each output of each pass, which is read back for it. The results stay the same. */
  onPassOutput?: (output: PassOutput) => void | Promise<void>;
  /** Told when Kiln works round a fault, such as a lost device. By default it is `console.warn`. */
  onWarning?: (message: string) => void;
  /** The largest file to open; by default 1 GiB, and any size of video, since that is read in parts. */
  maxFileBytes?: number;
  /** Operations of your own, from `customOperation`, which this engine's steps may then name. */
  operations?: readonly OperationLike[];
}

export const ENGINE_OPTIONS = {
  backend: choice(BACKEND_CHOICES).default('auto'),
  device: satisfying<GPUDevice>('device', 'a GPUDevice', isDevice).optional(),
  profile: satisfying<NonNullable<EngineOptions['profile']>>(
    'listener',
    'true, false or a function',
    (input) => typeof input === 'boolean' || typeof input === 'function',
  ).default(false),
  memoryBudget: integer(2 ** 16, Number.MAX_SAFE_INTEGER).default(2 ** 31),
  framesInFlight: integer(1, 8).default(3),
  threads: integer(1, 256).optional(),
  maxPixels: integer(1, 2 ** 30).default(DEFAULT_MAX_PIXELS),
  maxSteps: integer(1, 2 ** 30).default(10_000),
  maxRadius: integer(0, 2 ** 30).optional(),
  onPlan: listener<'onPlan'>().optional(),
  onPassOutput: listener<'onPassOutput'>().optional(),
  onWarning: listener<'onWarning'>().default((message) => console.warn(`kiln: ${message}`)),
  maxFileBytes: integer(1, Number.MAX_SAFE_INTEGER).optional(),
  operations: satisfying<readonly OperationLike[]>('list', 'a list', Array.isArray).optional(),
};

/** The options once they are checked, with their defaults. */
export type EngineSettings = ValuesOf<typeof ENGINE_OPTIONS>;

function listener<Name extends keyof EngineOptions>(): Parameter<NonNullable<EngineOptions[Name]>> {
  return satisfying('listener', 'a function', (input) => typeof input === 'function');
}

function isDevice(input: unknown): boolean {
  return typeof (input as Partial<GPUDevice> | null)?.createComputePipelineAsync === 'function';
}

/** The options that say what an engine accepts. */
export type Limits = Pick<EngineOptions, 'maxPixels' | 'maxFileBytes' | 'maxSteps' | 'maxRadius'>;

export function limitsOf({ maxPixels, maxFileBytes, maxSteps, maxRadius }: Limits): Limits {
  return { maxPixels, maxFileBytes, maxSteps, maxRadius };
}
