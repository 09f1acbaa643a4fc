import { KilnError, reasonOf } from '../errors.js';
import { satisfying } from '../parameters.js';

export interface Abortable {
  /** Stops the work, which then rejects with the code `aborted`. */
  signal?: AbortSignal;
}

export const signalParameter = satisfying<AbortSignal>(
  'signal',
  'an AbortSignal',
  'Stops the work.',
  (input) => typeof (input as Partial<AbortSignal> | null)?.aborted === 'boolean',
).optional();

export function abortError({ reason }: AbortSignal): KilnError {
  return new KilnError('aborted', `the work was stopped: ${reasonOf(reason)}`, { cause: reason });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}
