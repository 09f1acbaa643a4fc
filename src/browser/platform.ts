import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { capture, decode, needsHeader } from './decoding.js';
import { waitForDevice } from './device-waiting.js';
import { yieldToEventLoop } from './event-loop.js';
import { download, fetchFile } from './files.js';
import { prepareWorkers, startWorker } from './workers.js';

// A server that renders pages may import this module, and have no navigator.
const { hardwareConcurrency, deviceMemory: gigabytes }: { hardwareConcurrency?: number; deviceMemory?: number } =
  globalThis.navigator ?? {};

export const browserPlatform: Platform = {
  cores: hardwareConcurrency || 1,
  memoryBytes: gigabytes && gigabytes * 2 ** 30,
  waitForDevice,
  prepareWorkers,
  startWorker,
  yieldToEventLoop,
  allocate: (byteLength) => new ArrayBuffer(byteLength),
  findAdapter,
  gpuAdvice,
  readFile: fetchFile,
  writeFile: download,
  capture,
  needsHeader,
  decode,
  encodesAnyChannels: false,
  loadSvgPainter: async () => (await import('./painting/svg.js')).paintSvg,
  loadTextPainter: async () => (await import('./painting/text.js')).textPainter,
  loadVideo: async () => (await import('./video.js')).videoPlatform,
  loadEncoders: async () => (await import('./encoding.js')).encoders,
};
