export { boxBlur } from './box-blur.js';
export { convolve } from './convolve.js';
export { gaussianBlur } from './gaussian-blur.js';
