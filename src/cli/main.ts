#!/usr/bin/env node
import module from 'node:module';
import { availableParallelism } from 'node:os';
import { ignore } from '../core/async/promises.js';
import { readArguments, restoreWorkingFolder } from './arguments.js';
import { startAhead } from './head-start.js';

async function main(): Promise<void> {
  // Codecs run on libuv's pool, which has 4 threads unless it is sized before its first use.
  process.env.UV_THREADPOOL_SIZE ??= `${availableParallelism() + 4}`;
  // From Node 22.1 on, this saves compiling the command and sharp at each start.
  (module as { enableCompileCache?(): unknown }).enableCompileCache?.();
  restoreWorkingFolder();
  const args = readArguments();
  const headStart = await startAhead(args).catch(ignore);
  // The build makes this a file of its own, so that none of it is read before now.
  const { runProgram } = await import('./program.js');
  process.exitCode = await runProgram(args, headStart);
}

void main();
