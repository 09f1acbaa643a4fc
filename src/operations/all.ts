// Whatever is exported here is an operation, under that name.
export * from './arithmetic/index.js';
export * from './color/index.js';
export * from './develop/index.js';
export * from './filter/index.js';
export * from './geometry/index.js';
export * from './histogram/index.js';
export * from './layers/index.js';
export * from './masks/index.js';
export { drawShapes } from './painting/index.js';
export * from './temporal/index.js';
