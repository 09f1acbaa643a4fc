import { asKilnError } from '../../core/errors.js';

export type SharpFactory = typeof import('sharp').default;

/** It takes about 100 ms to load, which a program that opens no files should not pay. */
export async function loadSharp(): Promise<SharpFactory> {
  try {
    return (await import('sharp')).default;
  } catch (error) {
    throw asKilnError(error, 'unsupported-format', 'image files need the sharp package, which did not load');
  }
}
