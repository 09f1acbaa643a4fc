export { parseAddress } from './connection.js';
export { queueExecutor } from './dispatch.js';
export { JobRunner } from './job-runner.js';
export { SharedFolder } from './shared-folder.js';
export { serve } from './worker.js';
