import { LruCache } from '../../../core/lru-cache.js';

const tables = new LruCache<number, Float32Array>(32);

/** exp(−2πi k / length) for each k, as the CPU's stages take them. */
export function rootsOfUnity(length: number): Float32Array {
  const part = (_: number, i: number): number => (i % 2 ? Math.sin : Math.cos)((-2 * Math.PI * (i >> 1)) / length);
  return tables.getOrCreate(length, () => new Float32Array(2 * length).map(part));
}
