import { operationOf } from '../../model/steps.js';
import { box, h, onKeys, openDialog, uniqueId } from '../../ui/dom.js';
import { clamp } from '../../ui/numbers.js';
import { titleOf } from '../../ui/text.js';
import { FAMILY_OF, suitsMask } from '../families.js';
import { search } from './search.js';

/**
 * The operations by family, or those that match a search. The focus stays in the search box, where the arrows move the
 * highlight and Enter takes it.
 */
export function openPalette(isUnderMask: boolean, choose: (op: string) => void): void {
  const offered = [...FAMILY_OF.keys()].filter((op) => !isUnderMask || suitsMask(op));
  const input = h('input', { type: 'text', placeholder: 'Search', ariaLabel: 'Search', autofocus: true });
  const list = h('div', { className: 'palette', role: 'listbox', ariaLabel: 'Operations', id: uniqueId() });
  const summary = h('p', { className: 'hint summary' });
  let [options, highlighted]: [HTMLElement[], number] = [[], 0];

  const highlight = (index: number): void => {
    highlighted = clamp(index, 0, options.length - 1);
    for (const [i, option] of options.entries()) option.ariaSelected = String(i === highlighted);
    input.setAttribute('aria-activedescendant', options[highlighted]?.id ?? '');
    summary.textContent = options[highlighted]?.ariaDescription ?? 'No operation matches.';
  };
  const optionOf = (op: string, ...more: HTMLElement[]): HTMLElement => {
    const { summary } = operationOf({ op });
    const properties = { role: 'option', id: uniqueId(), ariaLabel: titleOf(op), ariaDescription: summary };
    const option = h('div', properties, h('b', {}, titleOf(op)), ...more);
    option.onpointermove = () => highlight(options.indexOf(option));
    option.onclick = () => {
      dialog.close();
      choose(op);
    };
    return option;
  };
  const groupOf = (family: string): HTMLElement => {
    const members = offered.filter((op) => FAMILY_OF.get(op) === family).map((op) => optionOf(op));
    return h(
      'div',
      { role: 'group', ariaLabel: family },
      h('p', { className: 'name', ariaHidden: 'true' }, family),
      ...members,
    );
  };
  const show = (): void => {
    const families = new Set(offered.map((op) => FAMILY_OF.get(op) as string));
    const matchOf = (op: string): HTMLElement => optionOf(op, h('span', {}, operationOf({ op }).summary));
    if (input.value.trim()) list.replaceChildren(...search(offered, input.value).map(matchOf));
    else list.replaceChildren(box('families', ...Array.from(families, groupOf)));
    options = [...list.querySelectorAll<HTMLElement>('[role=option]')];
    list.scrollTop = 0;
    highlight(0);
  };
  const goTo = (index: number): void => {
    highlight(index);
    options[highlighted]?.scrollIntoView({ block: 'nearest' });
  };
  const goToFamily = (by: number): void => {
    const groups = [...list.querySelectorAll('[role=group]')];
    const next = groups[groups.indexOf(options[highlighted]?.parentElement as Element) + by];
    if (next) goTo(options.findIndex((it) => next.contains(it)));
  };

  Object.assign(input, { spellcheck: false, oninput: show }).setAttribute('aria-controls', list.id);
  show();
  const dialog = openDialog('Add a step', input, list, summary);
  dialog.classList.add('wide');
  onKeys(dialog, {
    ArrowDown: () => goTo(highlighted + 1),
    ArrowUp: () => goTo(highlighted - 1),
    PageDown: () => goToFamily(1),
    PageUp: () => goToFamily(-1),
  });
  for (const part of [input, list]) onKeys(part, { Enter: () => options[highlighted]?.click() });
}
