export { drawShapes } from './draw-shapes.js';
export { gradient } from './gradient.js';
