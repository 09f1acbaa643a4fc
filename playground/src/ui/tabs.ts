import { h, onKeys } from './dom.js';

export interface Tab {
  readonly title: string;
  readonly element: HTMLElement;
  /** Called each time that it comes into view. */
  enter(): void;
  leave?(): void;
  /** Opens the export dialog, where it has one. */
  export?(): void;
}

/** Shows one tab at a time, and keeps its name in the address. */
export class Tabs {
  readonly element: HTMLElement;
  readonly #tabs: readonly Tab[];
  readonly #buttons: HTMLButtonElement[];
  #current: Tab;

  constructor(tabs: readonly Tab[]) {
    this.#tabs = tabs;
    this.#current = tabs[0];
    this.#buttons = tabs.map((tab) => h('button', { role: 'tab', onclick: () => this.select(tab) }, tab.title));
    for (const { element, title } of tabs) Object.assign(element, { role: 'tabpanel', ariaLabel: title, hidden: true });
    this.element = h('div', { role: 'tablist', ariaLabel: 'Views' }, ...this.#buttons);
    const go = (by: number) => (): void => {
      const next = (tabs.indexOf(this.#current) + by + tabs.length) % tabs.length;
      this.select(tabs[next]);
      this.#buttons[next].focus();
    };
    onKeys(this.element, { ArrowLeft: go(-1), ArrowRight: go(1) });
    addEventListener('hashchange', () => this.followAddress());
  }

  get current(): Tab {
    return this.#current;
  }

  followAddress(): void {
    this.select(this.#tabs.find((tab) => hashOf(tab) === location.hash) ?? this.#tabs[0]);
  }

  select(chosen: Tab): void {
    if (chosen !== this.#current) this.#current.leave?.();
    this.#current = chosen;
    for (const [i, tab] of this.#tabs.entries()) {
      tab.element.hidden = tab !== chosen;
      Object.assign(this.#buttons[i], { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    }
    history.replaceState(null, '', hashOf(chosen));
    chosen.enter();
  }
}

function hashOf({ title }: Tab): string {
  return `#${title.toLowerCase()}`;
}
