#!/usr/bin/env node
// Codecs run on libuv's pool, which has 4 threads unless it is sized before its first use. Loading an ES module is one.
process.env.UV_THREADPOOL_SIZE ??= require('node:os').availableParallelism() + 4;
import('./main.js');
