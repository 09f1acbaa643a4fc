export { blendFrames } from './blend-frames.js';
export { temporalDenoise } from './temporal-denoise.js';
