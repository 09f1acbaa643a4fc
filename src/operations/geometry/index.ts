export { crop } from './crop.js';
export { flip } from './flip.js';
export { pad } from './pad.js';
export { rectify } from './rectify.js';
export { resize } from './resize.js';
export { rotate } from './rotate.js';
export { warp } from './warp.js';
