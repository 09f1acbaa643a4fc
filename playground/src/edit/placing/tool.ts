import type { Step } from 'kiln-gpu';
import { runnableOf } from '../../model/checking.js';
import type { Values } from '../../model/steps.js';
import type { Figure } from '../../view/figure.js';
import { FAMILY_OF, movesPixels } from '../families.js';
import type { StepRef } from '../steps/step-owner.js';

/** What a tool can do to the editor. */
export interface ToolActions {
  /** Sets the step's values, or shows why it cannot. Gives whether it did. */
  set(changes: Values): boolean;
  /** For a change in the tool itself. */
  redraw(): void;
  finish(): void;
}

/** A way to set a step's values on the picture. It works in the pixels of the step's input. */
export interface Tool {
  readonly step: StepRef;
  readonly hint: string;
  /** Controls for the bar under the picture. */
  options?(actions: ToolActions): HTMLElement;
  figure(actions: ToolActions): Figure;
  /** The steps whose result shows under the figure, and lines up with the step's input. Nothing means all of them. */
  backdrop(): Step[] | undefined;
}

/**
 * The user's steps, without those from `step` on that move pixels, or nothing if none does. Past one that is left out,
 * only light and colour are kept, since a mask or a vignette would be in the wrong place.
 */
export function unmoved(step: StepRef): Step[] | undefined {
  if (step.owner.parent) return unmoved(step.owner.parent);
  const later = runnableOf(step.owner.steps.slice(step.index));
  const first = later.findIndex(({ op }) => movesPixels(op));
  if (first < 0) return undefined;
  const isAlikeEverywhere = ({ op }: Step): boolean => ['Light', 'Colour'].includes(FAMILY_OF.get(op) as string);
  return [...step.earlier, ...later.slice(0, first), ...later.slice(first).filter(isAlikeEverywhere)];
}
