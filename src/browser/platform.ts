import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { capture, decode } from './decoding.js';
import { download, fetchFile } from './files.js';
import { startWorker, yieldToEventLoop } from './workers.js';

export const browserPlatform: Platform = {
  // A server that renders pages may import this module, and have no navigator.
  cores: globalThis.navigator?.hardwareConcurrency || 1,
  startWorker,
  yieldToEventLoop,
  findAdapter,
  gpuAdvice,
  readFile: fetchFile,
  writeFile: download,
  capture,
  decode,
  encode: async (...args) => (await import('./encoding.js')).encode(...args),
  encodeAnimation: async (animation, format) => (await import('./gif-encoding.js')).encodeAnimation(animation, format),
};
