// The files that a step names, in its own parameters and in the steps that it holds.
import type { Step } from 'kiln-gpu';
import { type EditStep, OPERATIONS, recipeStepOf, type Values, withValues } from './steps.js';

/** A parameter that names a file, or that needs one and has none yet. */
export interface FileUse {
  readonly op: string;
  readonly key: string;
  readonly kind: 'image' | 'lut';
  readonly name: string | undefined;
}

/** Puts what `replace` gives in each file's place. Whatever is malformed is left for Kiln to refuse. */
export function mapFiles(step: Step, replace: (use: FileUse) => unknown): Step {
  const operation = OPERATIONS.get(step?.op);
  if (!operation) return step;
  const mapped: Record<string, unknown> = { ...step };
  for (const [key, { kind, required }] of Object.entries(operation.parameters)) {
    const value = mapped[key];
    if (kind === 'steps' && Array.isArray(value)) mapped[key] = value.map((held) => mapFiles(held, replace));
    if (kind !== 'image' && kind !== 'lut') continue;
    if (typeof value === 'string' || (value === undefined && required)) {
      mapped[key] = replace({ op: step.op, key, kind, name: value });
    }
  }
  return mapped as Step;
}

export function filesOf(step: Step): FileUse[] {
  const uses: FileUse[] = [];
  mapFiles(step, (use) => uses.push(use));
  return uses;
}

export function filesOfAll(steps: readonly EditStep[]): FileUse[] {
  return steps.map(recipeStepOf).flatMap(filesOf);
}

/** `names` goes from old to new. A step whose files keep their names stays the same object. */
export function withFilesRenamed(step: EditStep, names: ReadonlyMap<string | undefined, string>): EditStep {
  const renamed = ({ name }: FileUse): string | undefined => names.get(name) ?? name;
  if (filesOfAll([step]).every((use) => renamed(use) === use.name)) return step;
  const { op: _, ...values } = mapFiles(recipeStepOf(step), renamed);
  return withValues(step, values);
}

/** The step, and then those that it holds, at any depth. */
export function withHeldSteps(step: Step): Step[] {
  const held = Object.entries(OPERATIONS.get(step?.op)?.parameters ?? {}).flatMap(([key, { kind }]) => {
    const value = (step as Values)[key];
    return kind === 'steps' && Array.isArray(value) ? value : [];
  });
  return [step, ...held.flatMap(withHeldSteps)];
}
