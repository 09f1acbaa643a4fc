// What a kernel must offer. Its kind says how its work may be cut up, which is all that the backends need to know.
import type { Stepwise } from '../core/async/stepwise.js';
import type { Region } from '../core/region.js';
import type { CpuPass, CpuTile } from './cpu-pass.js';
import type { GpuPass } from './gpu-pass.js';
import type { Input } from './nodes.js';
import type { BufferType, ImageType, ValueType } from './types.js';

/** One pass of a plan, with its parameters bound. It carries both implementations, so backends know none by name. */
export type Kernel = TileKernel | FoldKernel | WholeKernel;

interface KernelBase {
  readonly name: string;
  readonly inputs: readonly Input[];
  /** For a kernel with very many: those that one region of its result depends on, the first among them. */
  inputsFor?(region: Region): readonly Input[];
  /** Roughly how many multiply-adds each pixel or element takes. It sizes strips and submissions. */
  readonly cost: number;
  /** The same on the CPU, where that has a much quicker way. */
  readonly cpuCost?: number;
  /** Those that grow with a side of the image. A backend works them out first, between turns of the event loop. */
  tables?(backend: 'gpu' | 'cpu'): readonly Stepwise<unknown>[];
  /** Compiles what `cpu` calls. The CPU backend waits for it first. */
  prepareCpu?(): Promise<unknown>;
  /** Records commands. It must not touch a device: plans are recorded to be measured and printed too. */
  gpu(pass: GpuPass): void;
}

/** Makes an image, any region of which can be computed alone, with the same result. */
export interface TileKernel extends KernelBase {
  readonly kind: 'tile';
  /** Tiles are cut on the first. Only a kernel that ends a request may have more. */
  readonly outputs: readonly [ImageType, ...ImageType[]];
  /** The region of an output that is made with `region` of the first. By default it is the same. */
  regionOf?(output: number, region: Region): Region;
  /** A promise that outside these parts of the image, which do not overlap, the result is the first input, in the same size and layout. */
  readonly changes?: readonly Region[];
  readonly copies?: RowCopy;
  cpu(tile: CpuTile): void;
}

/** A promise that `region` of a result is rows of the first input as they are, which the CPU then simply copies. */
export interface RowCopy {
  readonly region: Region;
  /** Where the region's first row starts in the input. */
  readonly from: { readonly x: number; readonly y: number };
  /** -1 where the rows come in reverse order. */
  readonly rowStep: 1 | -1;
}

/** Summarises its first input, an image, whose regions can be summarised apart and then merged. */
export interface FoldKernel extends KernelBase {
  readonly kind: 'fold';
  readonly outputs: readonly [BufferType];
  /** Fills `tile.summary`, which starts zeroed. */
  cpu(tile: CpuTile): void;
  /** Adds one region's summary to the total, which starts zeroed. */
  merge(total: Uint8Array, part: Uint8Array): void;
}

/** Works on whole values, and shares out its own work on the CPU. */
export interface WholeKernel extends KernelBase {
  readonly kind: 'whole';
  readonly outputs: readonly ValueType[];
  cpu(pass: CpuPass): Promise<void>;
}
