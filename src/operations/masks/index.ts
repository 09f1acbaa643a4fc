export * from './canny.js';
export * from './cleaning.js';
export * from './distance.js';
export * from './morphology.js';
