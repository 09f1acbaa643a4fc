import type { OperationInfo } from 'kiln-gpu';
import { OPERATIONS } from '../model/steps.js';
import { box, h, onKeys, openDialog } from '../ui/dom.js';
import { titleOf } from '../ui/text.js';

/** Names that start with the text come first, then names that hold it, then summaries. */
function search(typed: string): OperationInfo[] {
  const squeeze = (text: string): string => text.toLowerCase().replace(/[\s-]/g, '');
  const wanted = squeeze(typed);
  const all = [...OPERATIONS.values()];
  return [
    ...new Set([
      ...all.filter(({ name }) => squeeze(name).startsWith(wanted)),
      ...all.filter(({ name }) => squeeze(name).includes(wanted)),
      ...all.filter(({ summary }) => squeeze(summary).includes(wanted)),
    ]),
  ];
}

/** Every operation, in a list to search. Enter takes the first. */
export function openPalette(choose: (op: string) => void): void {
  const input = h('input', {
    type: 'text',
    placeholder: 'Search',
    ariaLabel: 'Search',
    autofocus: true,
    spellcheck: false,
  });
  const list = box('palette');
  const entryOf = ({ name, summary }: OperationInfo): HTMLElement => {
    const onclick = (): void => {
      dialog.close();
      choose(name);
    };
    return h(
      'button',
      { type: 'button', className: 'plain', onclick },
      h('b', {}, titleOf(name)),
      h('span', {}, summary),
    );
  };
  const show = (): void => {
    const entries = search(input.value).map(entryOf);
    list.replaceChildren(...(entries.length > 0 ? entries : [h('p', { className: 'hint' }, 'No operation matches.')]));
  };
  const go = (by: number) => (): void => {
    const stops = [input, ...list.querySelectorAll('button')];
    stops[stops.indexOf(document.activeElement as HTMLButtonElement) + by]?.focus();
  };
  input.oninput = show;
  show();
  const dialog = openDialog('Add a step', input, list);
  onKeys(input, { Enter: () => list.querySelector('button')?.click() });
  onKeys(dialog, { ArrowDown: go(1), ArrowUp: go(-1) });
}
