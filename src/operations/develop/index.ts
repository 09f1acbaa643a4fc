export { colorMixer } from './color-mixer.js';
export { dehaze } from './dehaze.js';
export { grain } from './grain.js';
export { clarity, tone } from './tone.js';
export { underMask } from './under-mask.js';
