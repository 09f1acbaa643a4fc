import { availableParallelism, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { copySharedWith } from '../core/memory.js';
import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { encodeAnimation } from './codecs/animation.js';
import { decode } from './codecs/decode.js';
import { encode } from './codecs/encode.js';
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
  decode,
  encodesAnyChannels: true,
  encode,
  encodeAnimation,
};
