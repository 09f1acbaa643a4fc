import { box, h, onKeys } from '../ui/dom.js';
import { highlight } from './highlight.js';

/** Counted from 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** A real text area, so that typing, undo and screen readers work as usual, over coloured lines of the same text. */
export class CodeEditor {
  readonly element: HTMLElement;
  readonly #area = h('textarea', { ariaLabel: 'WGSL', spellcheck: false, autocapitalize: 'off', autocomplete: 'off' });
  readonly #lines = h('div', { className: 'lines', ariaHidden: 'true' });
  #painting = 0;

  constructor(text: string, changed: () => void) {
    this.#area.value = text;
    this.#paint();
    this.element = box('editor', box('sheet', this.#lines, this.#area));
    this.#area.oninput = () => {
      // Inserted text may bring an event for each of its lines.
      cancelAnimationFrame(this.#painting);
      this.#painting = requestAnimationFrame(() => this.#paint());
      changed();
    };
    // Tab is left alone, so that the keyboard can leave the editor.
    onKeys(this.#area, { Enter: () => this.#breakLine() });
  }

  get text(): string {
    return this.#area.value;
  }

  /** As if it were typed over the old text, so that undo brings that back. */
  replace(text: string): void {
    this.#area.select();
    this.#type(text);
    this.goTo({ line: 1, column: 1 });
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
    this.#type(`\n${indent}`);
  }

  /** The only way to insert text that the browser's undo knows of. */
  #type(text: string): void {
    this.#area.focus();
    document.execCommand('insertText', false, text);
  }
}
