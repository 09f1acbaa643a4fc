import { box, h } from '../ui/dom.js';
import type { Change, Control } from './control.js';
import { type Range, slider } from './slider.js';

const MOST_PERCENT = 50;

/** Pixels, or a share of the picture's shorter side such as `5%`. A change of unit keeps the number. */
export function length(label: string, range: Range, change: Change): Control {
  let amount: number | undefined;
  const unit = h('select', { className: 'unit', ariaLabel: `${label} unit` }, new Option('px'), new Option('%'));
  const report = (value: number | undefined): void =>
    change(unit.value === '%' && value !== undefined ? `${value}%` : value);
  unit.onchange = () => report(amount);
  const sliders: Record<string, Control> = {
    px: slider(label, range, false, report),
    '%': slider(label, [range[0] < 0 ? -MOST_PERCENT : 0, MOST_PERCENT], false, report),
  };
  const element = box('form length');
  return {
    element,
    show(value) {
      unit.value = typeof value === 'string' ? '%' : 'px';
      amount = typeof value === 'string' ? Number.parseFloat(value) : (value as number | undefined);
      const shown = sliders[unit.value];
      shown.show(amount);
      if (element.firstChild === shown.element) return;
      const hadFocus = document.activeElement === unit;
      shown.element.append(unit);
      element.replaceChildren(shown.element);
      if (hadFocus) unit.focus();
    },
  };
}
