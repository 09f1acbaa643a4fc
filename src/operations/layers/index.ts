export { chromaKey } from './chroma-key.js';
export { composite } from './composite.js';
export { flatten } from './flatten.js';
export { mask } from './mask.js';
