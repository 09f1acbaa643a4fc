import { availableParallelism } from 'node:os';
import type { LoadedFile } from '../api/opening.js';
import type { EngineOptions } from '../api/options.js';
import { intakeOf, rehearse } from '../batch/intake.js';
import type { Treatment } from '../batch/treatment.js';
import { areaOf, wholeOf } from '../core/region.js';
import { SMALL_WORK } from '../cpu/scheduler.js';
import { measureTile } from '../cpu/tile-size.js';
import { planRequest } from '../graph/planner.js';
import { extentOf, stagesOf } from '../graph/stages.js';
import { fuseRun } from '../kernels/pointwise/pointwise.js';

type BackendChoice = EngineOptions['backend'];

/** To load the driver, get a device, compile a few pipelines and shut down again; as on an H100 with Vulkan. */
const GPU_START_MS = 500;
/** To upload or download a pixel, on the one thread that can. */
const TRANSFER_MS = 1e-6;

/** A file that stands for `count` like it. */
export interface Sample {
  readonly file: LoadedFile;
  readonly count: number;
}

/** A command's `auto` starts no GPU for work that the CPU would have finished by then. */
export async function chooseBackend(
  asked: BackendChoice,
  treatment: Treatment,
  samples: AsyncIterable<Sample> | Iterable<Sample>,
): Promise<BackendChoice> {
  if (asked !== 'auto' || treatment.instructions.some((it) => 'needsGpu' in it)) return asked;
  let savedMs = 0;
  for await (const { file, count } of samples) savedMs += count * (await savingOf(file, treatment));
  return savedMs > GPU_START_MS ? 'auto' : 'cpu';
}

/** In milliseconds. Beside the CPU's, a GPU's time for the kernels themselves is next to nothing. */
async function savingOf(file: LoadedFile, treatment: Treatment): Promise<number> {
  const intake = await intakeOf(file, treatment);
  const node = rehearse(intake, treatment);
  if (!node) return 0;
  const stages = stagesOf(planRequest([{ node }], { isHeld: () => false, fuse: fuseRun }));
  const tiled = stages.filter(([{ kernel }]) => kernel.kind !== 'whole');
  const work = tiled.reduce((total, stage) => total + measureTile(stage, wholeOf(extentOf(stage))).work, 0);
  const cpuMs = work / SMALL_WORK / availableParallelism();
  return intake.frames * (cpuMs - TRANSFER_MS * (areaOf(intake.size) + areaOf(node.type)));
}
