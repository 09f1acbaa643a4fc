// Chooses a backend and threads for work that is known beforehand, from the costs that kernels declare.
import { wholeOf } from '../core/region.js';
import { measureTile } from '../cpu/tiling/tile-size.js';
import { SHORT_WORK, SMALL_WORK } from '../cpu/workers/scheduler.js';
import type { ImageNode } from '../graph/nodes.js';
import { fuseRun } from '../kernel-kit/fusion/fuse.js';
import { planRequest } from '../plan/planner.js';
import { extentOf, stagesOf } from '../plan/stages.js';
import type { EngineOptions } from './options.js';

/** To load the driver, get a device, compile a few pipelines and shut down again; as on an H100 with Vulkan. */
const GPU_START_MS = 700;
/** To upload or download a pixel, on the one thread that can. */
const TRANSFER_MS = 1e-6;
/** What each CPU worker takes from the main thread, to be started and ended. */
const WORKER_MS = 3;
/** One engine's thread can keep this many cores busy with thumbnails. */
const CORES_PER_ENGINE = 8;
/** With fewer, the batch is over about when the thread has started. */
const FILES_PER_ENGINE = 24;
/** Past this, the main thread's writing is the limit. */
const MOST_ENGINES = 8;

/** All that there is to compute. */
export interface Workload {
  /** In multiply-adds. */
  work: number;
  /** Those that a GPU would upload and download. */
  pixels: number;
  files: number;
  /** Whether the steps are plain data, which can be sent to another thread. */
  readonly isData: boolean;
}

/** What there is to compute on. */
export interface Machine {
  /** What the user asked for. Only `auto` leaves a choice. */
  readonly backend: EngineOptions['backend'];
  readonly cores: number;
  readonly hasStartedGpu?: boolean;
}

export interface Arrangement {
  readonly backend: EngineOptions['backend'];
  /** How many engines share the files, each on a thread of its own. */
  readonly engines: number;
  /** For each engine. */
  readonly threads: number;
}

/** The multiply-adds that the CPU would spend on an image. */
export function workOf(node: ImageNode): number {
  const stages = stagesOf(planRequest([{ node }], { isHeld: () => false, fuse: fuseRun }));
  const tiled = stages.filter(([{ kernel }]) => kernel.kind !== 'whole');
  return tiled.reduce((total, stage) => total + measureTile(stage, wholeOf(extentOf(stage))).work, 0);
}

/** `auto` takes no GPU for work that the CPU would have finished while the GPU started and the pixels travelled. */
export function arrange(load: Workload, { backend: asked, cores, hasStartedGpu }: Machine): Arrangement {
  const { work, pixels, files, isData } = load;
  const cpuMs = work / SMALL_WORK;
  // Beside these, a GPU's time for the kernels themselves is next to nothing.
  const gpuMs = (hasStartedGpu ? 0 : GPU_START_MS) + TRANSFER_MS * pixels;
  const backend = asked !== 'auto' || cpuMs / cores > gpuMs ? asked : 'cpu';
  const most = Math.floor(Math.min(cores / CORES_PER_ENGINE, files / FILES_PER_ENGINE, MOST_ENGINES));
  const engines = backend === 'cpu' && isData ? Math.max(1, most) : 1;
  // Codecs keep the cores busy where files are many and light.
  if (files >= FILES_PER_ENGINE && work / files < SHORT_WORK) return { backend, engines, threads: 1 };
  // With this many, the time to start them and the time to do the work add up to the least.
  const threads = Math.ceil(Math.min(Math.sqrt(cpuMs / engines / WORKER_MS), cores / engines, 256));
  return { backend, engines, threads: Math.max(1, threads) };
}
