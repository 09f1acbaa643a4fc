export { saturate } from './saturate.js';
