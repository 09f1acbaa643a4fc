import type { Profile } from 'kiln-gpu';
import { box, type Child, h, iconButton, panel } from '../ui/dom.js';
import { percent } from '../ui/numbers.js';
import { formatMs } from '../ui/text.js';

/** A name, bars on a track that spans 0 to 1, and a time. */
export function timeRow(name: string, ms: number | null, ...bars: HTMLElement[]): HTMLElement {
  return h('li', {}, h('span', { title: name }, name), box('track', ...bars), h('span', {}, formatMs(ms)));
}

export function bar(start: number, length: number, className = ''): HTMLElement {
  const element = box(`bar ${className}`);
  Object.assign(element.style, { left: percent(start), width: percent(length) });
  return element;
}

/** The passes that the last change ran. */
export class PassTimes {
  readonly element: HTMLElement;
  readonly #total = h('span', { className: 'hint' });
  readonly #list = h('ol', { className: 'times' });

  constructor(extra?: Child) {
    const toggle = (): void => {
      fold.ariaExpanded = String(!this.element.classList.toggle('folded'));
    };
    const fold = iconButton('Times', toggle, 'unfolded');
    fold.ariaExpanded = 'true';
    this.element = panel('Passes', [this.#total, extra, fold], this.#list);
    this.element.classList.add('passes');
  }

  show({ passes, totalMs, pipelinesCompiled, compileMs }: Profile): void {
    const longest = Math.max(Number.MIN_VALUE, ...passes.map(({ ms }) => ms ?? 0));
    this.#list.replaceChildren(...passes.map(({ name, ms }) => timeRow(name, ms, bar(0, (ms ?? 0) / longest))));
    const compiling = pipelinesCompiled > 0 ? `, ${formatMs(compileMs)} compiling` : ' in all';
    this.#total.textContent = `${formatMs(totalMs)}${compiling}`;
  }
}
