import { h } from '../ui/dom.js';

/** The reason for a refused value. It stands under the control that gave the value, and is brought into view. */
export class Refusal {
  readonly #element = h('p', { className: 'problem refusal', role: 'alert' });

  /** Where no control in `form` is marked with the parameter's `key`, the reason goes at the form's end. */
  show(reason: string, form: HTMLElement, key: string): void {
    // A form may hold other forms, whose parameters have the same names.
    const control = [...form.querySelectorAll<HTMLElement>('[data-key]')].find(
      (it) => it.dataset.key === key && it.closest('.body') === form && it.checkVisibility(),
    );
    this.#element.textContent = reason;
    if (control) control.after(this.#element);
    else form.append(this.#element);
    this.#element.scrollIntoView({ block: 'nearest' });
  }

  clear(): void {
    this.#element.remove();
  }
}
