import { availableParallelism } from 'node:os';
import type { KilnEngine } from '../api/engine.js';
import type { EngineSource } from '../batch/local-executor.js';
import { type EngineOptions, type Limits, limitsOf } from '../runtime/options.js';
import { INSPECTION_FLAGS, type InspectionOptions, withInspectedEngine } from './flags/inspection.js';

export interface EngineFlags extends Limits, InspectionOptions {
  backend?: EngineOptions['backend'];
}

/** The engine that computes is started only once the work is known. Its workers start while the first file decodes. */
export function enginesOf(flags: EngineFlags): EngineSource {
  return {
    backend: flags.backend,
    cores: availableParallelism(),
    isWatched: INSPECTION_FLAGS.some((name) => flags[name] !== undefined),
    withEngine: ({ backend, threads }, load, use) =>
      withInspectedEngine({ backend, threads, ...limitsOf(flags) }, flags, (kiln: KilnEngine) => {
        kiln.session.backend.expect?.(load.work);
        return use(kiln);
      }),
  };
}
