export { adaptiveThreshold } from './adaptive-threshold.js';
export { bilateral } from './bilateral.js';
export { boxBlur } from './box-blur.js';
export { convolve } from './convolve.js';
export { gaussianBlur } from './gaussian-blur.js';
export { dilate, erode, median } from './rank.js';
export { sharpen } from './sharpen.js';
export { sobel } from './sobel.js';
