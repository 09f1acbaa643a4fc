export { chromaKey } from './chroma-key.js';
export { composite } from './composite.js';
export { dropShadow } from './drop-shadow.js';
export { flatten } from './flatten.js';
export { mask } from './mask.js';
export { roundCorners } from './round-corners.js';
