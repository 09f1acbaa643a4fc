#!/usr/bin/env node
import { availableParallelism } from 'node:os';

async function main(): Promise<void> {
  // Codecs run on libuv's pool, which has 4 threads unless it is sized before its first use.
  process.env.UV_THREADPOOL_SIZE ??= `${availableParallelism() + 4}`;
  const { runProgram } = await import('./program.js');
  process.exitCode = await runProgram(process.argv.slice(2));
}

void main();
