import { KilnError, reasonOf } from '../errors.js';
import { satisfying } from '../parameters.js';
import { ignore } from './promises.js';

export interface Abortable {
  /** Stops the work, which then rejects with the code `aborted`. */
  signal?: AbortSignal;
}

export const signalParameter = satisfying<AbortSignal>(
  'signal',
  'an AbortSignal',
  (input) => typeof (input as Partial<AbortSignal> | null)?.aborted === 'boolean',
).optional();

export function abortError({ reason }: AbortSignal): KilnError {
  return new KilnError('aborted', `the work was stopped: ${reasonOf(reason)}`, { cause: reason });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}

type Listener = (signal: AbortSignal) => void;

const listenersOf = new WeakMap<AbortSignal, Set<Listener>>();

/** Gives the function that stops listening. A signal gets one event listener in all, since Node warns of more than ten. */
export function onAbort(signal: AbortSignal | undefined, listener: Listener): () => void {
  if (!signal) return ignore;
  const listeners = listenersOf.get(signal) ?? startListening(signal);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Stops waiting when the signal is aborted. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    // The work is followed even then, since its failure would otherwise end the process.
    if (signal?.aborted) reject(abortError(signal));
    const stopListening = onAbort(signal, (aborted) => reject(abortError(aborted)));
    void work.then(resolve, reject).then(stopListening);
  });
}

function startListening(signal: AbortSignal): Set<Listener> {
  const listeners = new Set<Listener>();
  listenersOf.set(signal, listeners);
  signal.addEventListener('abort', () => {
    for (const listener of listeners) listener(signal);
  });
  return listeners;
}
