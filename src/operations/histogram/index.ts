export { equalize } from './equalize.js';
