import { box, h, uniqueId } from '../ui/dom.js';

export interface Control<Value = unknown> {
  readonly element: HTMLElement;
  /** Reports no change. */
  show(value: Value): void;
}

export type Change<Value = unknown> = (value: Value) => void;

/** A label, the input that it names, and whatever follows that. */
export function field(label: string, input: HTMLElement, ...more: HTMLElement[]): HTMLElement {
  input.id = uniqueId();
  return box('field', h('label', { htmlFor: input.id }, label), input, ...more);
}

export function switchInput(change: Change<boolean>): HTMLInputElement {
  const input = h('input', { type: 'checkbox', role: 'switch', onchange: () => change(input.checked) });
  return input;
}

export function toggle(label: string, change: Change<boolean>): Control {
  const input = switchInput(change);
  return { element: field(label, input), show: (value) => Object.assign(input, { checked: value === true }) };
}

export function choice(label: string, choices: readonly string[], change: Change<string>): Control {
  const select = h('select', { onchange: () => change(select.value) }, ...choices.map((it) => new Option(it)));
  return { element: field(label, select), show: (value) => Object.assign(select, { value }) };
}

/** Radio buttons in a row, from each value to its label. */
export function segments<Value extends string>(
  label: string,
  labels: Readonly<Record<Value, string>>,
  chosen: Value,
  change: Change<Value>,
): HTMLElement {
  const name = uniqueId();
  const options = (Object.keys(labels) as Value[]).map((value) => {
    const input = h('input', { type: 'radio', name, checked: value === chosen, onchange: () => change(value) });
    return h('label', {}, input, labels[value]);
  });
  return h('div', { className: 'segments', role: 'radiogroup', ariaLabel: label }, ...options);
}
