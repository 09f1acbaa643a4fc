import type { Workspace } from '../model/workspace.js';
import { button, h, panel } from '../ui/dom.js';
import { openPalette } from './palette.js';
import { StepCard } from './step-card.js';

/** A card for each step. Cards outlive changes, so that a slider keeps the pointer and the focus. */
export class StepList {
  readonly element: HTMLElement;
  readonly #workspace: Workspace;
  readonly #list = h('ol', { className: 'steps' });
  readonly #add = button('Add step', () => this.addStep(), 'plus');
  readonly #clear = button('Clear', () => this.#workspace.clear(), undefined, 'plain');
  readonly #hint = h('p', { className: 'hint' }, 'No steps yet. Add one, or drop a recipe on the page.');
  #cards = new Map<number, StepCard>();
  #dragged: number | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.element = panel('Steps', [this.#clear, this.#add], this.#list, this.#hint);
    this.element.classList.add('grows');
    workspace.stepsChanged.listen(() => this.#show());
    this.#show();
  }

  addStep(): void {
    openPalette((op) => {
      this.#workspace.add(op);
      [...this.#cards.values()].at(-1)?.focus();
    });
  }

  #show(): void {
    const { steps } = this.#workspace;
    const focused = document.activeElement as HTMLElement | null;
    const hadFocus = this.element.contains(focused);
    this.#cards = new Map(steps.map(({ step }, i) => [step.id, this.#cards.get(step.id) ?? this.#newCard(i)]));
    const cards = [...this.#cards.values()];
    for (const [i, card] of cards.entries()) card.show(steps[i], i, steps.length);
    this.#hint.hidden = steps.length > 0;
    this.#clear.hidden = steps.length === 0;

    const { children } = this.#list;
    if (children.length === cards.length && cards.every(({ element }, i) => element === children[i])) return;
    this.#list.replaceChildren(...cards.map(({ element }) => element));
    if (hadFocus) (focused?.checkVisibility() ? focused : this.#add).focus();
  }

  #newCard(index: number): StepCard {
    const { step } = this.#workspace.steps[index];
    const card = new StepCard(this.#workspace, step);
    card.grip.ondragstart = ({ dataTransfer }) => {
      this.#dragged = step.id;
      dataTransfer?.setData('application/x-kiln-step', step.op);
      dataTransfer?.setDragImage(card.element, 60, 16);
    };
    card.grip.ondragend = () => {
      this.#dragged = undefined;
    };
    card.element.ondragover = (event) => {
      if (card.element.classList.toggle('target', (this.#dragged ?? step.id) !== step.id)) event.preventDefault();
    };
    card.element.ondragleave = () => card.element.classList.remove('target');
    card.element.ondrop = () => {
      card.element.classList.remove('target');
      if (this.#dragged !== undefined) this.#workspace.move(this.#dragged, [...this.#cards.keys()].indexOf(step.id));
    };
    return card;
  }
}
