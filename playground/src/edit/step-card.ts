import { type Control, switchInput } from '../controls/control.js';
import { parameterForm } from '../controls/parameter-form.js';
import type { Range } from '../controls/slider.js';
import type { CheckedStep } from '../model/checking.js';
import { type EditStep, operationOf, type Size, type Values } from '../model/steps.js';
import type { Workspace } from '../model/workspace.js';
import { box, h, iconButton } from '../ui/dom.js';
import { showError } from '../ui/messages.js';
import { formatSize, titleOf } from '../ui/text.js';
import { CurveEditor } from './curve-editor.js';
import { sliderRange } from './ranges.js';

/** Whether the step's vectors are hue, saturation and value. */
function startsWithHue({ values }: EditStep): boolean {
  return values.space === 'hsv';
}

function rangesKeyOf(step: EditStep, inputSize: Size): string {
  return `${formatSize(inputSize)} ${startsWithHue(step)}`;
}

/** One step: its switch, its place and its controls. */
export class StepCard {
  readonly element: HTMLLIElement;
  /** What it is dragged by. */
  readonly grip: HTMLElement;
  readonly #workspace: Workspace;
  readonly #switch: HTMLInputElement;
  readonly #up = iconButton('Move up', () => this.#moveBy(-1), 'up');
  readonly #down = iconButton('Move down', () => this.#moveBy(1), 'down');
  readonly #body = box('body');
  readonly #problem = h('p', { className: 'problem', role: 'alert' });
  #form: Control<Values> | undefined;
  /** What the sliders' ranges were made for. */
  #rangesKey = '';
  #step: EditStep;
  #index = 0;

  constructor(workspace: Workspace, step: EditStep) {
    this.#workspace = workspace;
    this.#step = step;
    const title = titleOf(step.op);
    this.#switch = switchInput((on) => workspace.setEnabled(step.id, on));
    this.#switch.ariaLabel = `Use ${title}`;
    this.grip = h('h3', { title: operationOf(step).summary, draggable: true }, title);
    const remove = iconButton('Remove', () => workspace.remove(step.id), 'close');
    const header = h('header', {}, this.#switch, this.grip, this.#up, this.#down, remove);
    this.element = h('li', { className: 'step', ariaLabel: title }, header, this.#body, this.#problem);
  }

  show({ step, inputSize, problem }: CheckedStep, index: number, count: number): void {
    const isChanged = step !== this.#step;
    [this.#step, this.#index] = [step, index];
    if (!this.#form || this.#rangesKey !== rangesKeyOf(step, inputSize)) this.#buildForm(inputSize);
    else if (isChanged) this.#form.show(step.values);
    this.#switch.checked = step.enabled;
    this.#body.hidden = !step.enabled;
    // Unlike `disabled`, this leaves the focus on a button that has just moved its step to the end.
    this.#up.ariaDisabled = String(index === 0);
    this.#down.ariaDisabled = String(index === count - 1);
    this.#problem.textContent = problem ? `Skipped: ${problem}` : '';
  }

  focus(): void {
    (this.#body.querySelector<HTMLElement>('input, select, textarea, button') ?? this.#switch).focus();
    this.element.scrollIntoView({ block: 'nearest' });
  }

  #buildForm(inputSize: Size): void {
    const { name, parameters } = operationOf(this.#step);
    const change = (key: string, value: unknown): void => {
      if (value instanceof File) {
        this.#workspace.openInput(value, parameters[key].kind).then((file) => this.#set(key, file), showError);
      } else this.#set(key, value);
    };
    const rangeOf = (key: string, part?: number): Range =>
      part === 0 && startsWithHue(this.#step) ? [0, 360] : sliderRange(name, key, inputSize);
    this.#form =
      name === 'curves' ? new CurveEditor(this.#workspace.kiln, change) : parameterForm(parameters, rangeOf, change);
    this.#rangesKey = rangesKeyOf(this.#step, inputSize);
    this.#form.show(this.#step.values);
    this.#body.replaceChildren(this.#form.element);
  }

  #set(key: string, value: unknown): void {
    const refusal = this.#workspace.setValue(this.#step.id, key, value);
    if (refusal === undefined) return;
    this.#form?.show(this.#step.values);
    this.#problem.textContent = refusal;
  }

  #moveBy(places: -1 | 1): void {
    const index = this.#index + places;
    if (index >= 0 && index < this.#workspace.steps.length) this.#workspace.move(this.#step.id, index);
  }
}
