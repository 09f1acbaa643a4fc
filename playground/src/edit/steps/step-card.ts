import { type Control, switchInput } from '../../controls/control.js';
import { Refusal } from '../../controls/refusal.js';
import { operationOf, type Values } from '../../model/steps.js';
import { box, h, iconButton } from '../../ui/dom.js';
import { showError } from '../../ui/messages.js';
import { formatSize, titleOf } from '../../ui/text.js';
import { type Editor, startsWithHue } from '../forms/fields.js';
import { stepForm } from '../forms/step-form.js';
import type { StepRef } from './step-owner.js';

/** One step: its switch, its place and its controls. */
export class StepCard {
  readonly element: HTMLLIElement;
  /** What it is dragged by. */
  readonly grip: HTMLElement;
  readonly #editor: Editor;
  readonly #step: StepRef;
  readonly #switch: HTMLInputElement | undefined;
  readonly #fold = iconButton('Controls', () => this.setOpen(!this.#isOpen), 'unfolded');
  readonly #up = iconButton('Move up', () => this.#moveBy(-1), 'up');
  readonly #down = iconButton('Move down', () => this.#moveBy(1), 'down');
  readonly #body = box('body');
  readonly #problem = h('p', { className: 'problem', role: 'alert' });
  readonly #refusal = new Refusal();
  #form: Control<Values> | undefined;
  /** What the sliders' ranges were made for. */
  #rangesKey = '';
  #shown: Values | undefined;
  #isOpen = true;

  constructor(editor: Editor, step: StepRef) {
    this.#editor = editor;
    this.#step = step;
    const { owner, id } = step;
    const { name, summary } = operationOf(step.checked.step);
    const title = titleOf(name);
    this.#switch = owner.setEnabled && switchInput((on) => owner.setEnabled?.(id, on));
    if (this.#switch) this.#switch.ariaLabel = `Use ${title}`;
    this.grip = h('h3', { title: summary, draggable: true, onclick: () => this.#fold.click() }, title);
    const remove = iconButton('Remove', () => owner.remove(id), 'close');
    const header = h('header', {}, this.#fold, this.grip, this.#up, this.#down, remove, this.#switch);
    this.element = h('li', { className: 'step', ariaLabel: title }, header, this.#problem, this.#body);
  }

  show(): void {
    const { checked, index, owner } = this.#step;
    const { step, inputSize, problem } = checked;
    const rangesKey = `${formatSize(inputSize)} ${startsWithHue(step.values)}`;
    try {
      if (rangesKey !== this.#rangesKey) this.#buildForm(rangesKey);
      if (step.values !== this.#shown) this.#showValues();
    } catch {
      // Stored values may have any shape, and one such step must not take the page with it.
      this.#rangesKey = '';
      this.#body.replaceChildren(
        h('p', { className: 'hint' }, 'Its values cannot be shown. Remove it, and add it again.'),
      );
    }
    if (this.#switch) this.#switch.checked = step.enabled;
    this.element.classList.toggle('off', !step.enabled);
    this.setOpen(this.#isOpen);
    // Unlike `disabled`, this leaves the focus on a button that has just moved its step to the end.
    this.#up.ariaDisabled = String(index === 0);
    this.#down.ariaDisabled = String(index === owner.steps.length - 1);
    this.#problem.textContent = problem ? `Skipped: ${problem}` : '';
  }

  setOpen(isOpen: boolean): void {
    this.#isOpen = isOpen;
    this.#body.hidden = !isOpen || !this.#step.checked.step.enabled;
    this.#fold.ariaExpanded = String(!this.#body.hidden);
  }

  /** Takes the user to a new step: to its handles on the picture, or else to its first control. */
  begin(): void {
    (this.#body.querySelector<HTMLElement>('input, select, textarea, button') ?? this.#fold).focus();
    this.element.scrollIntoView({ block: 'nearest' });
    this.#body.querySelector<HTMLElement>('.place')?.click();
  }

  #buildForm(rangesKey: string): void {
    const { parameters } = operationOf(this.#step.checked.step);
    const change = (key: string, value: unknown): void => {
      if (value instanceof File) {
        this.#editor.workspace.openInput(value, parameters[key].kind).then((name) => this.#set(key, name), showError);
      } else this.#set(key, value);
    };
    this.#form = stepForm({ ...this.#editor, step: this.#step, change });
    this.#rangesKey = rangesKey;
    this.#shown = undefined;
    this.#body.replaceChildren(this.#form.element);
  }

  #showValues(): void {
    this.#shown = this.#step.values;
    this.#refusal.clear();
    this.#form?.show(this.#shown);
  }

  #set(key: string, value: unknown): void {
    const reason = this.#step.set({ [key]: value });
    if (reason === undefined) return;
    this.#showValues();
    this.#refusal.show(reason, this.#body, key);
  }

  #moveBy(places: -1 | 1): void {
    const { owner, id, index } = this.#step;
    if (owner.steps[index + places]) owner.move(id, index + places);
  }
}
