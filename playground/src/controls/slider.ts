import { box, h } from '../ui/dom.js';
import { percent } from '../ui/numbers.js';
import { type Change, type Control, field } from './control.js';

export type Range = readonly [least: number, most: number];

const FEWEST_STOPS = 100;

/** A slider over the usual range, beside a box that takes any number. An empty box means undefined. */
export function slider(label: string, range: Range, whole: boolean, change: Change<number | undefined>): Control {
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((range[1] - range[0] || 1) / FEWEST_STOPS));
  const track = h('input', { type: 'range', min: `${range[0]}`, max: `${range[1]}`, step: `${step}` });
  const number = h('input', {
    type: 'number',
    step: whole ? '1' : 'any',
    placeholder: 'auto',
    ariaLabel: `${label} value`,
  });
  track.oninput = () => change(track.valueAsNumber);
  number.onchange = () => change(number.value === '' && !number.validity.badInput ? undefined : number.valueAsNumber);
  return {
    element: field(label, track, number),
    show(value) {
      const known = typeof value === 'number';
      track.valueAsNumber = known ? value : range[0];
      track.style.setProperty('--filled', percent((track.valueAsNumber - range[0]) / (range[1] - range[0] || 1)));
      number.value = known ? `${Number(value.toPrecision(7))}` : '';
    },
  };
}

/** A slider for each part of a vector. */
export function sliders(
  label: string,
  count: number,
  rangeOf: (part: number) => Range,
  whole: boolean,
  change: Change<number[]>,
): Control {
  let vector: number[] = [];
  const parts = Array.from('xyzw'.slice(0, count), (part, i) =>
    slider(`${label} ${part}`, rangeOf(i), whole, (value) => change(vector.with(i, value ?? 0))),
  );
  return {
    element: box('form', ...parts.map(({ element }) => element)),
    show(value) {
      vector = value as number[];
      for (const [i, part] of parts.entries()) part.show(vector[i]);
    },
  };
}
