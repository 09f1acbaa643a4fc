import { serveTasks } from '../cpu/workers/worker-protocol.js';

const serve = serveTasks((reply, transfer) => postMessage(reply, { transfer }));
addEventListener('message', ({ data }) => serve(data));
