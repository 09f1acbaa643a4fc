import { availableParallelism } from 'node:os';
import type { KilnEngine } from '../api/engine.js';
import type { LoadedFile } from '../api/files/opening.js';
import type { Preset } from '../batch/preset.js';
import { predictResult, probeFile } from '../batch/probe.js';
import { areaOf, wholeOf } from '../core/region.js';
import { measureTile } from '../cpu/tiling/tile-size.js';
import { SHORT_WORK, SMALL_WORK } from '../cpu/workers/scheduler.js';
import type { ImageNode } from '../graph/nodes.js';
import { fuseRun } from '../kernel-kit/fusion/fuse.js';
import { planRequest } from '../plan/planner.js';
import { extentOf, stagesOf } from '../plan/stages.js';
import type { EngineOptions } from '../runtime/options.js';
import { type LimitFlags, limitsOf } from './common.js';
import { type InspectionOptions, withInspectedEngine } from './flags/inspection.js';

type BackendChoice = EngineOptions['backend'];

export interface EngineFlags extends LimitFlags, InspectionOptions {
  backend?: BackendChoice;
}

/** To load the driver, get a device, compile a few pipelines and shut down again; as on an H100 with Vulkan. */
const GPU_START_MS = 700;
/** What each CPU worker takes from the main thread, to be started and ended. */
const WORKER_MS = 3;
/** One engine's thread can keep this many cores busy with thumbnails. */
const CORES_PER_ENGINE = 8;
/** With fewer, the batch is over about when the thread has started. */
const FILES_PER_ENGINE = 24;
/** Past this, the main thread's writing is the limit. */
const MOST_ENGINES = 8;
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
  files: number;
  readonly needsGpu: boolean;
  /** Whether the steps are plain data, which can be sent to another thread. */
  readonly isData: boolean;
}

export async function weigh(preset: Preset, samples: AsyncIterable<Sample> | Iterable<Sample>): Promise<Workload> {
  const coded = preset.instructions.filter((it) => 'transform' in it);
  const load = { work: 0, pixels: 0, files: 0, needsGpu: coded.some((it) => it.needsGpu), isData: coded.length === 0 };
  for await (const { file, count } of samples) {
    load.files += count;
    const probe = await probeFile(file, preset);
    const node = predictResult(probe, preset);
    if (!node) continue;
    load.work += count * probe.frames * workOf(node);
    load.pixels += count * probe.frames * (areaOf(probe.size) + areaOf(node.type));
  }
  return load;
}

function workOf(node: ImageNode): number {
  const stages = stagesOf(planRequest([{ node }], { isHeld: () => false, fuse: fuseRun }));
  const tiled = stages.filter(([{ kernel }]) => kernel.kind !== 'whole');
  return tiled.reduce((total, stage) => total + measureTile(stage, wholeOf(extentOf(stage))).work, 0);
}

export interface Arrangement {
  readonly backend: BackendChoice;
  /** How many engines share the files, each on a thread of its own. */
  readonly engines: number;
  /** For each engine. */
  readonly threads: number;
}

/** A command's `auto` starts no GPU for work that the CPU would have finished by then. */
export function arrange(asked: BackendChoice, load: Workload, cores = availableParallelism()): Arrangement {
  const { work, pixels, files, needsGpu, isData } = load;
  const cpuMs = work / SMALL_WORK;
  // Beside these, a GPU's time for the kernels themselves is next to nothing.
  const gpuMs = GPU_START_MS + TRANSFER_MS * pixels;
  const backend = asked !== 'auto' || needsGpu || cpuMs / cores > gpuMs ? asked : 'cpu';
  const most = Math.floor(Math.min(cores / CORES_PER_ENGINE, files / FILES_PER_ENGINE, MOST_ENGINES));
  const engines = backend === 'cpu' && isData ? Math.max(1, most) : 1;
  // Codecs keep the cores busy where files are many and light.
  if (files >= FILES_PER_ENGINE && work / files < SHORT_WORK) return { backend, engines, threads: 1 };
  // With this many, the time to start them and the time to do the work add up to the least.
  const threads = Math.ceil(Math.min(Math.sqrt(cpuMs / engines / WORKER_MS), cores / engines, 256));
  return { backend, engines, threads: Math.max(1, threads) };
}

/** CPU workers start now, while the first file is being decoded. */
export function withEngineFor<T>(
  { backend, threads }: Omit<Arrangement, 'engines'>,
  load: Workload,
  flags: EngineFlags,
  use: (kiln: KilnEngine) => Promise<T>,
): Promise<T> {
  return withInspectedEngine({ backend, threads, ...limitsOf(flags) }, flags, (kiln) => {
    kiln.session.backend.expect?.(load.work);
    return use(kiln);
  });
}
