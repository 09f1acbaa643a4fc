import type { KilnImage, KilnLut, Step } from 'kiln-gpu';
import { messageOf } from '../ui/text.js';
import { type EditStep, inputKeysOf, operationOf, recipeStepOf, type Size } from './steps.js';

export type Inputs = ReadonlyMap<string, KilnImage | KilnLut>;

/** What becomes of a step on the picture that reaches it. */
export interface CheckedStep {
  readonly step: EditStep;
  readonly inputSize: Size;
  /** With its files in place of their names. A step that is off, or has a problem, has none. */
  readonly runnable?: Step;
  readonly problem?: string;
  /** The problem is only that a file has yet to be chosen. */
  readonly lacksFile?: boolean;
}

/** Images are lazy, so this computes nothing. A step that Kiln refuses is passed over, and the rest go on. */
export function checkSteps(source: KilnImage, steps: readonly EditStep[], inputs: Inputs): CheckedStep[] {
  let image = source;
  return steps.map((step) => {
    const known = { step, inputSize: { width: image.width, height: image.height } };
    if (!step.enabled) return known;
    const files = inputKeysOf(step)
      .filter((key) => key in step.values || operationOf(step).parameters[key].required)
      .map((key) => [key, inputs.get(step.values[key] as string)] as const);
    const missing = files.find(([, input]) => !input);
    if (missing) return { ...known, problem: `choose a file for its ${missing[0]}`, lacksFile: true };
    const runnable = { ...recipeStepOf(step), ...Object.fromEntries(files) } as Step;
    try {
      image = image.apply([runnable]);
      return { ...known, runnable };
    } catch (error) {
      return { ...known, problem: messageOf(error).replace(/^step 1: /, '') };
    }
  });
}
