import { button, h } from '../../ui/dom.js';
import type { Editor } from '../forms/fields.js';
import { openPalette } from './palette.js';
import { StepCard } from './step-card.js';
import { type StepOwner, StepRef } from './step-owner.js';

/** A card for each of an owner's steps. Cards outlive changes, so that a slider keeps the pointer and the focus. */
export class StepList {
  readonly element = h('ol', { className: 'steps' });
  readonly addButton: HTMLButtonElement;
  readonly #editor: Editor;
  readonly #owner: StepOwner;
  #cards = new Map<number, StepCard>();
  #dragged: number | undefined;

  constructor(editor: Editor, owner: StepOwner) {
    this.#editor = editor;
    this.#owner = owner;
    this.addButton = button(owner.parent ? 'Add step under the mask' : 'Add step', () => this.addStep(), 'plus');
  }

  get cards(): StepCard[] {
    return [...this.#cards.values()];
  }

  addStep(): void {
    openPalette(this.#owner.parent !== undefined, (op) => {
      const count = this.#cards.size;
      // A step that is added under a mask leaves that mask's handles on the picture.
      if (!this.#owner.parent) this.#editor.placing.finish();
      this.#owner.add(op);
      this.cards[count]?.begin();
    });
  }

  show(): void {
    const focused = document.activeElement as HTMLElement | null;
    const hadFocus = this.element.contains(focused);
    const ids = this.#owner.steps.map(({ step }) => step.id);
    this.#cards = new Map(ids.map((id) => [id, this.#cards.get(id) ?? this.#newCard(id)]));
    const { cards } = this;
    for (const card of cards) card.show();

    const { children } = this.element;
    if (children.length === cards.length && cards.every(({ element }, i) => element === children[i])) return;
    this.element.replaceChildren(...cards.map(({ element }) => element));
    if (hadFocus) (focused?.checkVisibility() ? focused : this.addButton).focus();
  }

  #newCard(id: number): StepCard {
    const step = new StepRef(this.#owner, id);
    const card = new StepCard(this.#editor, step);
    card.grip.ondragstart = ({ dataTransfer }) => {
      this.#dragged = id;
      dataTransfer?.setData('application/x-kiln-step', step.checked.step.op);
      dataTransfer?.setDragImage(card.element, 60, 16);
    };
    card.grip.ondragend = () => {
      this.#dragged = undefined;
    };
    card.element.ondragover = (event) => {
      if (card.element.classList.toggle('target', (this.#dragged ?? id) !== id)) event.preventDefault();
    };
    card.element.ondragleave = () => card.element.classList.remove('target');
    card.element.ondrop = () => {
      card.element.classList.remove('target');
      if (this.#dragged !== undefined) this.#owner.move(this.#dragged, step.index);
    };
    return card;
  }
}
