import { serveTasks } from '../cpu/worker-protocol.js';

const serve = serveTasks((reply, transfer) => postMessage(reply, { transfer }));
addEventListener('message', ({ data }) => serve(data));
