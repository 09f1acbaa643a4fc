import { box, h } from '../ui/dom.js';
import { percent } from '../ui/numbers.js';
import { type Change, type Control, field } from './control.js';

export type Range = readonly [least: number, most: number];

const FEWEST_STOPS = 100;

/**
 * A slider over the usual range, beside a box that takes any number. An empty box means undefined. A slider that goes
 * both ways is filled from 0, and a double click puts it back there.
 */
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
  if (range[0] < 0 && range[1] > 0) track.ondblclick = () => change(0);
  const shareOf = (value: number): string => percent((value - range[0]) / (range[1] - range[0] || 1));
  number.onchange = () => change(number.value === '' && !number.validity.badInput ? undefined : number.valueAsNumber);
  return {
    element: field(label, track, number),
    show(value) {
      const known = typeof value === 'number';
      track.valueAsNumber = known ? value : 0;
      track.style.setProperty('--empty', shareOf(Math.min(0, track.valueAsNumber)));
      track.style.setProperty('--filled', shareOf(Math.max(0, track.valueAsNumber)));
      number.value = known ? `${Number(value.toPrecision(7))}` : '';
    },
  };
}

/** A slider for each part of a vector. Parts that are not given count as 0. */
export function sliders(
  labels: readonly string[],
  rangeOf: (part: number) => Range,
  whole: boolean,
  change: Change<number[]>,
): Control {
  let vector: number[] = [];
  const parts = labels.map((label, i) =>
    slider(label, rangeOf(i), whole, (value) => change(vector.with(i, value ?? 0))),
  );
  return {
    element: box('form', ...parts.map(({ element }) => element)),
    show(value) {
      const given = Array.isArray(value) ? value : [];
      vector = parts.map((_, i) => given[i] ?? 0);
      for (const [i, part] of parts.entries()) part.show(given[i]);
    },
  };
}

/** A box for each part of a vector, on one line. */
export function numberRow(label: string, parts: readonly string[], change: Change<number[]>): Control {
  const onchange = (): void => change(boxes.map((it) => it.valueAsNumber));
  const boxes = parts.map((part) =>
    h('input', { type: 'number', step: 'any', ariaLabel: `${label} ${part}`, title: part, onchange }),
  );
  return {
    element: box('field', h('span', {}, label), box('numbers', ...boxes)),
    show(value) {
      for (const [i, it] of boxes.entries()) it.value = `${(value as number[])[i]}`;
    },
  };
}
