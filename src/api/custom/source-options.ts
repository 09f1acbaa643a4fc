import { invalidParameter, satisfying } from '../../core/parameters.js';

export const sourceName = satisfying<string>(
  'text',
  'a string that is not empty',
  (input) => typeof input === 'string' && input !== '',
);

export function checkWgsl(owner: string, wgsl: unknown): void {
  if (typeof wgsl !== 'string') throw invalidParameter(owner, 'the WGSL', 'a string', wgsl);
}
