export * from '../api/public.js';
export { createEngine } from './core.js';
