export { canny } from './canny.js';
export { dropRegions, fillHoles } from './cleaning.js';
export { distance } from './distance.js';
export { morphology } from './morphology.js';
