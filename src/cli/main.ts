#!/usr/bin/env node
import { availableParallelism } from 'node:os';
import { runProgram } from './program.js';

// Codecs run on libuv's pool, which has 4 threads unless it is sized before its first use.
process.env.UV_THREADPOOL_SIZE ??= `${availableParallelism() + 4}`;

void runProgram(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
