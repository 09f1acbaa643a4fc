import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Platform } from '../runtime/platform.js';
import { findAdapter, gpuAdvice } from './adapter.js';
import { encodeAnimation } from './animation-codecs.js';
import { decode, encode } from './codecs.js';
import { readWholeFile, writeWholeFile } from './files.js';
import { startWorker } from './workers.js';

export const nodePlatform: Platform = {
  cores: availableParallelism(),
  startWorker,
  yieldToEventLoop: () => setImmediate(),
  findAdapter,
  gpuAdvice,
  readFile: readWholeFile,
  writeFile: writeWholeFile,
  decode,
  encode,
  encodeAnimation,
};
