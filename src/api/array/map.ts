import { ELEMENT_TYPES } from '../../core/abi.js';
import { isPlainObject, KilnError, show } from '../../core/errors.js';
import { choice, invalidParameter, parseOptions } from '../../core/parameters.js';
import { formulaOf, MOST_ARRAYS, type Uniform } from '../../custom/map/formula.js';
import { mapElements } from '../../custom/map/map-pass.js';
import { SCALARS, type Scalar } from '../../custom/scalars.js';
import type { ArrayNodes, ElementType } from '../../kernel-kit/array/array.js';
import { pairedWith } from '../../kernels/array/pair/pair.js';

export interface MapOptions<Type extends ElementType = ElementType> {
  /** The result's, to which the expression's value is converted; by default that of the array. */
  type?: Type;
}

const MAP_OPTIONS = { type: choice(ELEMENT_TYPES).optional() };
const NAME = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** `partner` checks a value that is no number. */
export function nodesOfMap(
  array: ArrayNodes,
  expression: unknown,
  values: unknown = {},
  options: unknown,
  partner: (name: string, value: unknown) => ArrayNodes,
): ArrayNodes {
  if (typeof expression !== 'string')
    throw invalidParameter('map', 'the expression', "WGSL, such as '2 * x'", expression);
  if (!isPlainObject(values)) throw invalidParameter('map', 'the values', 'an object of numbers and arrays', values);
  const { type = array.type } = parseOptions('map', MAP_OPTIONS, options);
  const scalar = SCALARS[array.type] as Scalar;
  const args = new Map<string, ArrayNodes | Uniform>([['x', array]]);
  for (const [name, value] of Object.entries(values)) {
    if (!NAME.test(name) || name === 'x' || name === 'index') {
      throw new KilnError(
        'invalid-parameter',
        `map: a value's name must be a word other than x and index, got ${show(name)}`,
      );
    }
    if (scalar.holds(value)) args.set(name, { type: array.type, value });
    else if (typeof value === 'object' && value !== null) args.set(name, partner(name, value));
    else
      throw invalidParameter('map', name, `an array or, as the elements are ${array.type}, ${scalar.expected}`, value);
  }
  const partners = [...args.values()].filter((it) => 'elements' in it).slice(1);
  if (partners.length >= MOST_ARRAYS)
    throw invalidParameter('map', 'the number of other arrays', `at most ${MOST_ARRAYS - 1}`, partners.length);
  const formula = formulaOf(expression, args, type);
  const { count, pairing } = partners.reduce((paired, other) => pairedWith(other, paired), array);
  return { type, elements: mapElements(array.elements, formula, count), count, pairing };
}
