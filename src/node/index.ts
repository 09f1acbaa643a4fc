import type { KilnEngine } from '../api/engine.js';
import { startEngine } from '../api/start-engine.js';
import type { EngineOptions } from '../runtime/options.js';
import { nodePlatform } from './platform.js';

export * from '../api/public.js';

/** Starts an engine: on a hardware GPU where there is one, and otherwise on the CPU. */
export function createEngine(options?: EngineOptions): Promise<KilnEngine> {
  return startEngine(nodePlatform, options);
}
