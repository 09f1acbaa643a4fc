// Works out constant expressions, for the lengths of arrays and the sizes of workgroups. It takes the WGSL to be valid.
import { declarationOf, membersOf, type ParsedSource, readList } from './declarations.js';
import { endOf, numberOf, type Token } from './tokens.js';

/** `kind` is `f`, `i` or `u`; an abstract integer and a truth have none. */
interface Scalar {
  readonly value: number;
  readonly kind?: string;
}

/** A vector, an array or a struct. A struct has its members' `names`. */
type Composite = readonly Constant[] & { names?: readonly string[] };
type Constant = Scalar | Composite;
type Arithmetic = (...values: number[]) => number | boolean;

/** From the loosest to the tightest. */
const OPERATORS: readonly Readonly<Record<string, Arithmetic>>[] = [
  { '||': (a, b) => a || b, '&&': (a, b) => a && b, '|': (a, b) => a | b, '^': (a, b) => a ^ b, '&': (a, b) => a & b },
  {
    '<': (a, b) => a < b,
    '>': (a, b) => a > b,
    '<=': (a, b) => a <= b,
    '>=': (a, b) => a >= b,
    '==': (a, b) => a === b,
    '!=': (a, b) => a !== b,
  },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => a / b, '%': (a, b) => a % b },
];

const SIGNS: Readonly<Record<string, Arithmetic>> = { '-': (a) => -a, '!': (a) => !a, '~': (a) => -a - 1 };

/** The built-in functions that `Math` lacks, or defines otherwise. */
const FUNCTIONS: Readonly<Record<string, Arithmetic>> = {
  clamp: (a, low, high) => Math.min(Math.max(a, low), high),
  select: (no, yes, condition) => (condition ? yes : no),
  round: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  exp2: (a) => 2 ** a,
  fract: (a) => a - Math.floor(a),
  fma: (a, b, c) => a * b + c,
  mix: (a, b, share) => a + (b - a) * share,
  countLeadingZeros: Math.clz32,
  countTrailingZeros: (a) => (a ? 31 - Math.clz32(a & -a) : 32),
  countOneBits: (a) => (a >>> 0).toString(2).replaceAll('0', '').length,
  firstLeadingBit: (a) => 31 - Math.clz32(a),
  firstTrailingBit: (a) => 31 - Math.clz32(a & -a),
};
const KEEPS_INTEGERS = /^(abs|min|max|clamp|select|sign|count.*|first.*)$/;

/** The value of an expression that must be a whole number from 1 up. */
export function evaluateCount(source: ParsedSource, expression: readonly Token[]): number {
  const { value } = evaluate(source, expression) as Scalar;
  if (Number.isInteger(value) && value >= 1) return value;
  throw new Error('expected a constant whole number from 1 up');
}

export function evaluateTruth(source: ParsedSource, expression: readonly Token[]): boolean {
  return (evaluate(source, expression) as Scalar).value !== 0;
}

function evaluate(source: ParsedSource, tokens: readonly Token[]): Constant {
  let at = 0;
  const take = (text: string): boolean => tokens[at]?.text === text && ++at > 0;
  const list = (): Token[][] => {
    const { args, last } = readList(source, tokens, at);
    at = last + 1;
    return args;
  };

  function binary(level = 0): Constant {
    if (level === OPERATORS.length) return unary();
    let left = binary(level + 1);
    for (let mark = markAt(tokens, at); Object.hasOwn(OPERATORS[level], mark); mark = markAt(tokens, at)) {
      at += mark.length;
      left = apply(OPERATORS[level][mark], [left, binary(level + 1)]);
    }
    return left;
  }

  function unary(): Constant {
    const sign = Object.keys(SIGNS).find(take);
    if (sign) return apply(SIGNS[sign], [unary()]);
    let value = primary();
    for (;;) {
      if (take('.')) value = memberOf(value as Composite, tokens[at++].text);
      else if (take('[')) {
        value = (value as Composite)[(binary() as Scalar).value];
        take(']');
      } else return value;
    }
  }

  function primary(): Constant {
    if (tokens[at].text === '(') return evaluate(source, list()[0]);
    const { text } = tokens[at++];
    if (/^[\d.]/.test(text)) {
      const isFloat = !/^0x/i.test(text) && /[.ef]/i.test(text);
      return { value: numberOf(text), kind: isFloat ? 'f' : /[iu]$/.exec(text)?.[0] };
    }
    if (text === 'true' || text === 'false') return { value: Number(text === 'true') };
    const declaration = declarationOf(source, text);
    if (declaration?.value.length)
      return convert(evaluate(source, declaration.value), kindOf(source, declaration.type));
    const type = [tokens[at - 1], ...(tokens[at]?.text === '<' ? list()[0] : [])];
    if (tokens[at]?.text !== '(') throw new Error(`${text} has no constant value`);
    return call(
      source,
      type,
      list().map((argument) => evaluate(source, argument)),
    );
  }

  return binary();
}

/** An operator of one or two marks. */
function markAt(tokens: readonly Token[], at: number): string {
  const [first, second] = [tokens[at], tokens[at + 1]];
  const pair = second && second.index === endOf(first) ? first.text + second.text : '';
  return OPERATORS.some((level) => Object.hasOwn(level, pair)) ? pair : (first?.text ?? '');
}

/** `callee` is a name, and the first thing in its angle brackets. */
function call(source: ParsedSource, callee: readonly Token[], args: Constant[]): Constant {
  const name = callee[0].text;
  const declaration = declarationOf(source, name);
  if (declaration?.keyword === 'alias') return call(source, declaration.tokens.slice(3, -1), args);
  if (declaration) return Object.assign(args, { names: membersOf(source, declaration).map((member) => member.name) });
  const kind = kindOf(source, callee);
  if (name === 'array') return convert(args, kind);
  const parts = args.flat() as Scalar[];
  const zero: Scalar = { value: 0 };
  if (/^(bool|[fiu]32)$/.test(name)) return convert(parts[0] ?? zero, kind);
  if (/^vec\d/.test(name))
    return convert(
      Array.from({ length: Number(name[3]) }, (_, i) => parts[i] ?? parts[0] ?? zero),
      kind,
    );
  if (name === 'dot')
    return (apply((a, b) => a * b, args) as Composite).reduce((a, b) => apply((x, y) => x + y, [a, b]));
  const arithmetic = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : (Math[name as 'abs'] as Arithmetic);
  if (!arithmetic) throw new Error(`Kiln does not evaluate ${name}`);
  return apply(arithmetic, KEEPS_INTEGERS.test(name) ? args : args.map((it) => convert(it, 'f')));
}

/** The kind of number that a type is made of, where it says. */
function kindOf(source: ParsedSource, type: readonly Token[]): string | undefined {
  for (const { text } of type) {
    const alias = declarationOf(source, text);
    const kind =
      alias?.keyword === 'alias' ? kindOf(source, alias.tokens.slice(3)) : /^(?:vec\d)?([fiu])(?:32)?$/.exec(text)?.[1];
    if (kind) return kind;
  }
  return undefined;
}

function memberOf(composite: Composite, name: string): Constant {
  if (composite.names) return composite[composite.names.indexOf(name)];
  const picked = Array.from(name, (letter) => composite['xyzwrgba'.indexOf(letter) % 4]);
  return picked.length > 1 ? picked : picked[0];
}

/** Works on vectors a component at a time. Whole numbers stay whole, which is what makes a division truncate. */
function apply(arithmetic: Arithmetic, operands: readonly Constant[]): Constant {
  const vector = operands.find((it) => Array.isArray(it)) as Composite | undefined;
  if (vector)
    return vector.map((_, i) =>
      apply(
        arithmetic,
        operands.map((it) => (it as Composite)[i] ?? it),
      ),
    );
  const scalars = operands as readonly Scalar[];
  const value = arithmetic(...scalars.map((it) => it.value));
  return typeof value === 'boolean' ? { value: Number(value) } : scalarOf(value, scalars.find((it) => it.kind)?.kind);
}

function convert(constant: Constant, kind: string | undefined): Constant {
  if (!kind) return constant;
  return 'value' in constant ? scalarOf(constant.value, kind) : constant.map((it) => convert(it, kind));
}

function scalarOf(value: number, kind: string | undefined): Scalar {
  return { value: kind === 'f' ? Math.fround(value) : kind === 'u' ? value >>> 0 : Math.trunc(value), kind };
}
