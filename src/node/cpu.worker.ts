import { parentPort } from 'node:worker_threads';
import { copySharedWith } from '../core/memory.js';
import { serveTasks } from '../cpu/workers/worker-protocol.js';
import { copySharedInNode } from './shared-copy.js';

copySharedWith(copySharedInNode);
parentPort?.on(
  'message',
  serveTasks((reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
