// The entry point for a page with no bundler that only makes and shows images. index.ts has the rest too.
import type { KilnEngine } from '../api/engine.js';
import { startEngine } from '../api/start-engine.js';
import type { EngineOptions } from '../runtime/options.js';
import { browserPlatform } from './platform.js';

export { KilnError } from '../core/errors.js';

/** Starts an engine: on WebGPU where the browser has a hardware adapter, and otherwise on the CPU. */
export function createEngine(options?: EngineOptions): Promise<KilnEngine> {
  return startEngine(browserPlatform, options);
}
