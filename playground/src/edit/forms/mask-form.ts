import type { Control } from '../../controls/control.js';
import { numberRow, sliders } from '../../controls/slider.js';
import type { Values } from '../../model/steps.js';
import { button, h } from '../../ui/dom.js';
import { chooseFile } from '../../ui/files.js';
import { MaskTool } from '../placing/mask-tool.js';
import { type FormContext, fields, placeButton, stacked } from './fields.js';

/** What each mask is called, and what it starts as. An image is asked for. */
const MASKS = {
  linear: { label: 'Linear', start: [0.5, 0.1, 0.5, 0.6] },
  radial: { label: 'Radial', start: [0.5, 0.5, 0.3, 0.35] },
  luma: { label: 'Luma', start: [0.6, 1] },
  color: { label: 'Colour', start: '#5b8fd0' },
  image: { label: 'Image', start: undefined },
};
type Mask = keyof typeof MASKS;

/** A button that adds or takes away each mask, the controls of those in use, and the steps under them. */
export function maskForm(context: FormContext): Control<Values> {
  const { step, placing, change } = context;
  const tool = new MaskTool(step);
  const place = placeButton(context, 'Edit the mask on the picture', tool);
  const toggle = (mask: Mask): void => {
    if (mask in step.values) change(mask, undefined);
    else if (mask === 'image') chooseFile('', (file) => change(mask, file));
    else {
      change(mask, MASKS[mask].start);
      if (mask === 'linear' || mask === 'radial') placing.start(tool, place);
    }
  };
  const vector = (key: Mask, make: (change: (value: number[]) => void) => Control): Control<Values> => {
    const { element, show } = make((value) => change(key, value));
    element.dataset.key = key;
    return { element, show: (values) => show(values[key]) };
  };
  return stacked(
    maskButtons(toggle),
    onlyWith(
      ['linear'],
      vector('linear', (set) => numberRow('Linear', ['from x', 'from y', 'to x', 'to y'], set)),
    ),
    onlyWith(
      ['radial'],
      vector('radial', (set) => numberRow('Radial', ['x', 'y', 'radius x', 'radius y'], set)),
    ),
    onlyWith(['radial'], fields(context, ['feather'])),
    onlyWith(
      ['luma'],
      vector('luma', (set) => sliders(['Darkest', 'Lightest'], () => [0, 1], false, set)),
    ),
    onlyWith(['color'], fields(context, ['color', 'tolerance'])),
    onlyWith(['luma', 'color'], fields(context, ['softness'])),
    onlyWith(['image'], fields(context, ['image'])),
    fields(context, ['amount', 'invert']),
    place,
    fields(context, ['steps']),
  );
}

function maskButtons(toggle: (mask: Mask) => void): Control<Values> {
  const masks = Object.keys(MASKS) as Mask[];
  const buttons = masks.map((mask) => button(MASKS[mask].label, () => toggle(mask)));
  return {
    element: h('div', { className: 'chips', role: 'group', ariaLabel: 'Masks' }, ...buttons),
    show(values) {
      for (const [i, mask] of masks.entries()) buttons[i].ariaPressed = String(mask in values);
    },
  };
}

/** Hides a control while none of these masks is in use. */
function onlyWith(masks: readonly Mask[], { element, show }: Control<Values>): Control<Values> {
  return {
    element,
    show(values) {
      element.hidden = !masks.some((mask) => mask in values);
      if (!element.hidden) show(values);
    },
  };
}
