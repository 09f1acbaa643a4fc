import type { ParameterInfo } from 'kiln-gpu';
import type { Values } from '../model/steps.js';
import { box } from '../ui/dom.js';
import { titleOf } from '../ui/text.js';
import { type Change, type Control, choice, toggle } from './control.js';
import { length } from './length.js';
import { type Range, slider, sliders } from './slider.js';
import { color, file, json, list, matrix } from './text-controls.js';

export type Parameters = Readonly<Record<string, ParameterInfo>>;

/**
 * A control for each declared parameter. One that takes an image or a table reports a `File`. `ownControl` may give
 * another in its place, and must for a list of steps.
 */
export function parameterForm(
  parameters: Parameters,
  rangeOf: (key: string, part?: number) => Range,
  change: (key: string, value: unknown) => void,
  ownControl?: (key: string) => Control | undefined,
): Control<Values> {
  const controls = Object.entries(parameters).map(([key, info]) => {
    const control =
      ownControl?.(key) ??
      controlFor(
        titleOf(key),
        info,
        (part) => rangeOf(key, part),
        (value) => change(key, value),
      );
    control.element.dataset.key = key;
    if (info.kind !== 'steps') control.element.title = `${info.doc} It is ${info.expected}.`.trim();
    return { key, info, control };
  });
  return {
    element: box('form', ...controls.map(({ control }) => control.element)),
    show(values) {
      for (const { key, info, control } of controls) control.show(values[key] ?? info.default);
    },
  };
}

/** How many parts a vector has, or 0 for any other kind. */
export function vectorLength({ kind }: ParameterInfo): number {
  return Number(/^vec(\d)$/.exec(kind)?.[1] ?? 0);
}

function controlFor(label: string, info: ParameterInfo, rangeOf: (part?: number) => Range, change: Change): Control {
  const parts = Array.from('xyzw'.slice(0, vectorLength(info)), (part) => `${label} ${part}`);
  if (parts.length > 0) return sliders(parts, rangeOf, info.expected.includes('whole'), change);
  switch (info.kind) {
    case 'number':
    case 'integer':
      if (info.choices) return choice(label, info.choices, (text) => change(Number(text)));
      return slider(label, rangeOf(), info.kind === 'integer', change);
    case 'length':
      return length(label, rangeOf(), change);
    case 'boolean':
      return toggle(label, change);
    case 'choice':
      return choice(label, info.choices ?? [], change);
    case 'list':
      return list(label, change);
    case 'matrix':
      return matrix(label, change);
    case 'shapes':
      return json(label, change);
    case 'color':
      return color(label, change);
    case 'image':
    case 'lut':
      return file(label, info.kind === 'lut' ? '.cube' : '', !info.required, change);
    default:
      throw new Error(`the playground has no control for a parameter of the kind ${info.kind}`);
  }
}
