import type { Pass, Plan, Value } from './plan.js';

/**
 * The one account of when values die. `steps` are the plan's passes as they run: one at a time on the GPU, and in
 * stages where they run in tiles. For each step it gives the values whose memory later steps may reuse. The plan's
 * inputs never die, and nor does what is read back or cached.
 */
export function deathsAfter(plan: Plan, steps: readonly (readonly Pass[])[]): Value[][] {
  const lastUse = new Map<Value, number>();
  for (const [step, passes] of steps.entries()) {
    for (const { inputs, outputs } of passes) {
      for (const value of inputs) if (lastUse.has(value)) lastUse.set(value, step);
      for (const value of outputs) if (value.cacheAs.length === 0) lastUse.set(value, step);
    }
  }
  for (const { value } of plan.reads) lastUse.delete(value);
  const deaths = steps.map((): Value[] => []);
  for (const [value, step] of lastUse) deaths[step].push(value);
  return deaths;
}
