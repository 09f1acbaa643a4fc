import { KilnError } from '../../core/errors.js';

/** The error for a full kernel on the CPU backend. */
export function needsGpu(name: string): KilnError {
  const advice = "Ask for the backend 'gpu', which takes a software adapter too";
  return new KilnError('needs-gpu', `${name} is a full kernel, which the CPU backend cannot run. ${advice}.`);
}
