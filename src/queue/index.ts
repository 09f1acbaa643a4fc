export { parseAddress } from './connection.js';
export { queueCrew } from './dispatch.js';
export { JobRunner } from './job-runner.js';
export { SharedFolder } from './shared-folder.js';
export { serve } from './worker.js';
