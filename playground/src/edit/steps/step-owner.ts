import type { Step } from 'kiln-gpu';
import { type CheckedStep, runnableOf } from '../../model/checking.js';
import type { Values } from '../../model/steps.js';

/** What holds a list of steps: the workspace, or a step that has steps of its own. */
export interface StepOwner {
  readonly steps: readonly CheckedStep[];
  /** The step that holds the list, if one does. */
  readonly parent?: StepRef;
  add(op: string): void;
  remove(id: number): void;
  move(id: number, index: number): void;
  /** Gives the reason where the values are refused. */
  setValues(id: number, changes: Values): string | undefined;
  /** A recipe cannot say that a step is off, so steps inside another have no switch. */
  setEnabled?(id: number, enabled: boolean): void;
}

/** Follows one step of an owner through its changes. It must not be read once the step has gone. */
export class StepRef {
  readonly owner: StepOwner;
  readonly id: number;

  constructor(owner: StepOwner, id: number) {
    this.owner = owner;
    this.id = id;
  }

  get index(): number {
    return this.owner.steps.findIndex(({ step }) => step.id === this.id);
  }

  get exists(): boolean {
    return (this.owner.parent?.exists ?? true) && this.index >= 0;
  }

  get isOn(): boolean {
    return this.exists && this.checked.step.enabled && (this.owner.parent?.isOn ?? true);
  }

  get checked(): CheckedStep {
    return this.owner.steps[this.index];
  }

  get values(): Values {
    return this.checked.step.values;
  }

  /** The steps that make its input from the source. */
  get earlier(): Step[] {
    return [...(this.owner.parent?.earlier ?? []), ...runnableOf(this.owner.steps.slice(0, this.index))];
  }

  /** Gives the reason where the values are refused. A file may finish opening after its step has gone. */
  set(changes: Values): string | undefined {
    return this.exists ? this.owner.setValues(this.id, changes) : undefined;
  }
}
