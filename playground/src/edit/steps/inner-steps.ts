import type { Step } from 'kiln-gpu';
import type { CheckedStep } from '../../model/checking.js';
import {
  type EditStep,
  editStepOf,
  newStep,
  OPERATIONS,
  recipeStepOf,
  startingValues,
  type Values,
  withoutRivals,
  withValues,
} from '../../model/steps.js';
import type { StepOwner, StepRef } from './step-owner.js';

/** A recipe's steps have no ids. Each keeps the one that it is given here, so that its card outlives changes and undos. */
const editSteps = new WeakMap<Step, EditStep>();

function withId(step: Step): EditStep {
  const known = editSteps.get(step) ?? editStepOf(step);
  editSteps.set(step, known);
  return known;
}

/** The value of a parameter of the kind `steps`. Every change sets the whole list. */
export class InnerSteps implements StepOwner {
  readonly parent: StepRef;
  readonly #key: string;
  readonly #change: (steps: Step[]) => void;

  /** `change` sets a list that has gained, lost or moved a step, and shows any refusal. */
  constructor(parent: StepRef, key: string, change: (steps: Step[]) => void) {
    this.parent = parent;
    this.#key = key;
    this.#change = change;
  }

  get steps(): CheckedStep[] {
    const { step, inputSize, runnable } = this.parent.checked;
    const [named, opened] = [step.values, runnable as Values | undefined].map((it) => [it?.[this.#key] ?? []].flat());
    return (named as Step[]).flatMap((inner, i) =>
      OPERATIONS.has(inner.op) ? { step: withId(inner), inputSize, runnable: opened[i] as Step | undefined } : [],
    );
  }

  add(op: string): void {
    this.#change(listOf([...this.#present, newStep(op, startingValues(op, this.parent.checked.inputSize))]));
  }

  remove(id: number): void {
    this.#change(listOf(this.#present.filter((step) => step.id !== id)));
  }

  move(id: number, index: number): void {
    const others = this.#present.filter((step) => step.id !== id);
    this.#change(listOf(others.toSpliced(index, 0, this.#find(id))));
  }

  setValues(id: number, changes: Values): string | undefined {
    const put = (changed: EditStep): string | undefined =>
      this.parent.set({ [this.#key]: listOf(this.#present.map((step) => (step.id === id ? changed : step))) });
    const wanted = withValues(this.#find(id), changes);
    const refusal = put(wanted);
    const isAccepted = refusal === undefined || put(withoutRivals(wanted, Object.keys(changes))) === undefined;
    return isAccepted ? undefined : refusal;
  }

  get #present(): EditStep[] {
    return this.steps.map(({ step }) => step);
  }

  #find(id: number): EditStep {
    return this.#present.find((step) => step.id === id) as EditStep;
  }
}

function listOf(steps: readonly EditStep[]): Step[] {
  return steps.map((step) => {
    const plain = recipeStepOf(step);
    editSteps.set(plain, step);
    return plain;
  });
}
