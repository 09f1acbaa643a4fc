import { type Control, segments } from '../../controls/control.js';
import { sliders } from '../../controls/slider.js';
import type { Values } from '../../model/steps.js';
import { box } from '../../ui/dom.js';
import { titleOf } from '../../ui/text.js';

/** Each colour's hue in HSL, for its swatch and its sliders' tracks. */
const HUES = { red: 0, orange: 30, yellow: 55, green: 120, aqua: 180, blue: 220, purple: 275, magenta: 315 };
type Color = keyof typeof HUES;
const COLORS = Object.keys(HUES) as Color[];
const PARTS = ['Hue', 'Saturation', 'Lightness'];

/** A row of eight swatches, over three sliders for the chosen one. A swatch has a mark once its colour is changed. */
export function colorMixerForm(change: (key: string, value: unknown) => void): Control<Values> {
  let [chosen, shown]: [Color, Values] = ['red', {}];
  const labels = Object.fromEntries(COLORS.map((it) => [it, titleOf(it)])) as Record<Color, string>;
  const swatches = segments<Color>('Colour', labels, chosen, (color) => {
    chosen = color;
    show(shown);
  });
  swatches.className = 'swatches';
  const parts = sliders(
    PARTS,
    () => [-1, 1],
    false,
    (vector) => change(chosen, vector.some(Boolean) ? vector : undefined),
  );
  const element = box('form mixer', swatches, parts.element);

  function show(values: Values): void {
    shown = values;
    for (const [i, swatch] of swatches.querySelectorAll('label').entries()) {
      swatch.title = labels[COLORS[i]];
      swatch.style.setProperty('--hue', `${HUES[COLORS[i]]}`);
      swatch.classList.toggle('changed', [values[COLORS[i]]].flat().some(Boolean));
    }
    element.style.setProperty('--hue', `${HUES[chosen]}`);
    parts.element.dataset.key = chosen;
    parts.show(values[chosen] ?? [0, 0, 0]);
  }
  return { element, show };
}
