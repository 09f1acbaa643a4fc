export { autoLevels } from './auto-levels.js';
export { clahe } from './clahe.js';
export { equalize } from './equalize.js';
export { otsu } from './otsu.js';
