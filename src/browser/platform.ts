import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { capture, decode } from './decoding.js';
import { download, fetchFile } from './files.js';
import { prepareWorkers, startWorker, yieldToEventLoop } from './workers.js';

export const browserPlatform: Platform = {
  // A server that renders pages may import this module, and have no navigator.
  cores: globalThis.navigator?.hardwareConcurrency || 1,
  prepareWorkers,
  startWorker,
  yieldToEventLoop,
  allocate: (byteLength) => new ArrayBuffer(byteLength),
  findAdapter,
  gpuAdvice,
  readFile: fetchFile,
  writeFile: download,
  capture,
  decode,
  encodesAnyChannels: false,
  encode: async (...args) => (await import('./encoding.js')).encode(...args),
  encodeAnimation: async (animation, format) => (await import('./gif-encoding.js')).encodeAnimation(animation, format),
};
