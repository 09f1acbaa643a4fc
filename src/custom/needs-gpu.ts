import { KilnError } from '../core/errors.js';

/** The error for WGSL on the CPU backend. `otherwise` ends the advice with another way out. */
export function needsGpu(name: string, otherwise = ''): KilnError {
  const advice = "Ask for the backend 'gpu' (--backend gpu), which takes a software adapter too";
  return new KilnError('needs-gpu', `${name} is WGSL, which the CPU backend cannot run. ${advice}${otherwise}.`);
}
