import { parentPort } from 'node:worker_threads';
import { serveTasks } from '../cpu/workers/worker-protocol.js';

parentPort?.on(
  'message',
  serveTasks((reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
