import { availableParallelism } from 'node:os';
import type { KilnEngine } from '../api/engine.js';
import type { LoadedFile } from '../api/opening.js';
import type { EngineOptions } from '../api/options.js';
import { intakeOf, rehearse } from '../batch/intake.js';
import type { Treatment } from '../batch/treatment.js';
import { areaOf, wholeOf } from '../core/region.js';
import { SMALL_WORK } from '../cpu/scheduler.js';
import { measureTile } from '../cpu/tile-size.js';
import type { ImageNode } from '../graph/nodes.js';
import { planRequest } from '../graph/planner.js';
import { extentOf, stagesOf } from '../graph/stages.js';
import { fuseRun } from '../kernels/pointwise/pointwise.js';
import { type LimitFlags, limitsOf } from './common.js';
import { type InspectionOptions, withInspectedEngine } from './inspection.js';

type BackendChoice = EngineOptions['backend'];

export interface EngineFlags extends LimitFlags, InspectionOptions {
  backend?: BackendChoice;
}

/** To load the driver, get a device, compile a few pipelines and shut down again; as on an H100 with Vulkan. */
const GPU_START_MS = 700;
/** What each CPU worker takes from the main thread, to be started and ended. */
const WORKER_MS = 3;
/** To upload or download a pixel, on the one thread that can. */
const TRANSFER_MS = 1e-6;

/** A file that stands for `count` like it. */
export interface Sample {
  readonly file: LoadedFile;
  readonly count: number;
}

/** What a command has to compute. */
export interface Workload {
  /** In multiply-adds. */
  work: number;
  /** Those that a GPU would upload and download. */
  pixels: number;
  readonly needsGpu: boolean;
}

export async function weigh(
  treatment: Treatment,
  samples: AsyncIterable<Sample> | Iterable<Sample>,
): Promise<Workload> {
  const load = { work: 0, pixels: 0, needsGpu: treatment.instructions.some((it) => 'link' in it && it.needsGpu) };
  for await (const { file, count } of samples) {
    const intake = await intakeOf(file, treatment);
    const node = rehearse(intake, treatment);
    if (!node) continue;
    load.work += count * intake.frames * workOf(node);
    load.pixels += count * intake.frames * (areaOf(intake.size) + areaOf(node.type));
  }
  return load;
}

function workOf(node: ImageNode): number {
  const stages = stagesOf(planRequest([{ node }], { isHeld: () => false, fuse: fuseRun }));
  const tiled = stages.filter(([{ kernel }]) => kernel.kind !== 'whole');
  return tiled.reduce((total, stage) => total + measureTile(stage, wholeOf(extentOf(stage))).work, 0);
}

/** A command's `auto` starts no GPU for work that the CPU would have finished by then. */
export function chooseBackend(asked: BackendChoice, load: Workload, cores: number): BackendChoice {
  if (asked !== 'auto' || load.needsGpu) return asked;
  // Beside these, a GPU's time for the kernels themselves is next to nothing.
  const gpuMs = GPU_START_MS + TRANSFER_MS * load.pixels;
  return load.work / SMALL_WORK / cores > gpuMs ? 'auto' : 'cpu';
}

/** Starts the engine that suits the work. CPU workers start now, while the first file is being decoded. */
export function withEngineFor<T>(
  load: Workload,
  flags: EngineFlags,
  use: (kiln: KilnEngine) => Promise<T>,
): Promise<T> {
  const cores = availableParallelism();
  // This many make the sum of the two times least.
  const threads = Math.min(cores, 256, Math.max(1, Math.ceil(Math.sqrt(load.work / SMALL_WORK / WORKER_MS))));
  const options = { backend: chooseBackend(flags.backend, load, cores), threads, ...limitsOf(flags) };
  return withInspectedEngine(options, flags, (kiln) => {
    kiln.session.backend.expect?.(load.work);
    return use(kiln);
  });
}
