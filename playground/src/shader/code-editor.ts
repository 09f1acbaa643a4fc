import { box, h, onKeys } from '../ui/dom.js';
import { highlight } from './highlight.js';

/** Counted from 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** A real text area, so that typing and screen readers work as usual, over coloured lines of the same text. */
export class CodeEditor {
  readonly element: HTMLElement;
  readonly #area = h('textarea', { ariaLabel: 'WGSL', spellcheck: false, autocapitalize: 'off', autocomplete: 'off' });
  readonly #lines = h('div', { className: 'lines', ariaHidden: 'true' });
  #painting = 0;

  /** Its owner keeps the history, which holds more than the text. */
  constructor(text: string, changed: () => void, history: { undo(): void; redo(): void }) {
    this.#area.value = text;
    this.#paint();
    this.element = box('editor', box('sheet', this.#lines, this.#area));
    this.#area.oninput = () => {
      // Inserted text may bring an event for each of its lines.
      cancelAnimationFrame(this.#painting);
      this.#painting = requestAnimationFrame(() => this.#paint());
      changed();
    };
    // These come from the browser's menus.
    this.#area.onbeforeinput = (event) => {
      if (!event.inputType.startsWith('history')) return;
      event.preventDefault();
      if (event.inputType === 'historyUndo') history.undo();
      else history.redo();
    };
    // Tab is left alone, so that the keyboard can leave the editor.
    onKeys(this.#area, { Enter: () => this.#breakLine() });
  }

  get text(): string {
    return this.#area.value;
  }

  /** Reports no change, and leaves the caret at the end of the part that differs. */
  show(text: string): void {
    const old = this.text;
    let [start, end] = [0, text.length];
    while (start < end && text[start] === old[start]) start++;
    const grown = text.length - old.length;
    while (end > start + Math.max(0, grown) && text[end - 1] === old[end - 1 - grown]) end--;
    this.#area.value = text;
    this.#area.setSelectionRange(end, end);
    this.#paint();
  }

  /** Marks a line, until the text changes. */
  mark({ line }: Place): void {
    this.#lines.children[line - 1]?.classList.add('faulty');
  }

  goTo({ line, column }: Place): void {
    const before = this.text.split('\n').slice(0, line - 1);
    const offset = before.reduce((sum, it) => sum + it.length + 1, column - 1);
    this.#area.focus();
    this.#area.setSelectionRange(offset, offset);
    this.#lines.children[line - 1]?.scrollIntoView({ block: 'nearest' });
  }

  #paint(): void {
    this.#lines.replaceChildren(...this.text.split('\n').map((line) => h('div', {}, ...highlight(line))));
  }

  #breakLine(): void {
    const line = this.text.slice(0, this.#area.selectionStart).split('\n').at(-1) as string;
    const indent = line.replace(/\S.*/, '') + (line.endsWith('{') ? '  ' : '');
    // Unlike setRangeText, this scrolls to the caret and reports the change.
    document.execCommand('insertText', false, `\n${indent}`);
  }
}
