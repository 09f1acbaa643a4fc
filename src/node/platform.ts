import { availableParallelism, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { copySharedWith } from '../core/memory.js';
import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { decode, needsHeader } from './codecs/decode.js';
import { encoders } from './codecs/encode.js';
import { waitForDevice } from './device-waiting.js';
import { readWholeFile, writeWholeFile } from './files.js';
import { loadOpacityCheck } from './opacity.js';
import { copySharedInNode } from './shared-copy.js';
import { startWorker } from './workers.js';

copySharedWith(copySharedInNode);

export const nodePlatform: Platform = {
  cores: availableParallelism(),
  memoryBytes: totalmem(),
  startWorker,
  waitForDevice,
  yieldToEventLoop: () => setImmediate(),
  allocate: (byteLength) => Buffer.allocUnsafeSlow(byteLength).buffer,
  loadOpacityCheck,
  findAdapter,
  gpuAdvice,
  readFile: readWholeFile,
  writeFile: writeWholeFile,
  needsHeader,
  decode,
  encodesAnyChannels: true,
  loadSvgPainter: async () => (await import('./painting/svg.js')).paintSvg,
  loadTextPainter: async () => (await import('./painting/text.js')).textPainter,
  loadVideo: async () => (await import('./video.js')).videoPlatform,
  loadEncoders: async () => encoders,
};
