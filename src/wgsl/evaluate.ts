// Works out constant expressions, for the lengths of arrays and the sizes of workgroups. It takes the WGSL to be valid.
import { declarationOf, membersOf, type ParsedSource } from './declarations.js';
import { type Expression, type Name, Parser } from './expressions.js';
import { numberOf, type Token } from './tokens.js';

/** `kind` is `f`, `i` or `u`; an abstract integer and a truth have none. */
interface Scalar {
  readonly value: number;
  readonly kind?: string;
}

/** A vector, an array or a struct. A struct has its members' `names`. */
type Composite = readonly Constant[] & { names?: readonly string[] };
type Constant = Scalar | Composite;
type Arithmetic = (...values: number[]) => number | boolean;

const OPERATORS: Readonly<Record<string, Arithmetic>> = {
  '||': (a, b) => a || b,
  '&&': (a, b) => a && b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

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
  return constantOf(source, new Parser(source, tokens).expression());
}

function constantOf(source: ParsedSource, expression: Expression): Constant {
  const inner = (part: Expression): Constant => constantOf(source, part);
  switch (expression.kind) {
    case 'literal':
      return literalOf(expression.text);
    case 'name': {
      const declaration = declarationOf(source, expression.name);
      if (!declaration?.value.length) throw new Error(`${expression.name} has no constant value`);
      const { type, value } = declaration;
      return convert(evaluate(source, value), type[0] && kindOf(source, new Parser(source, type).name()));
    }
    case 'call':
      return call(source, expression.callee, expression.args.map(inner));
    case 'unary':
      return apply(SIGNS[expression.operator], [inner(expression.operand)]);
    case 'binary':
      return apply(OPERATORS[expression.operator], [inner(expression.left), inner(expression.right)]);
    case 'index':
      return (inner(expression.base) as Composite)[(inner(expression.index) as Scalar).value];
    case 'member':
      return memberOf(inner(expression.base) as Composite, expression.name);
  }
}

function literalOf(text: string): Scalar {
  if (text === 'true' || text === 'false') return { value: Number(text === 'true') };
  const isFloat = !/^0x/i.test(text) && /[.ef]/i.test(text);
  return { value: numberOf(text), kind: isFloat ? 'f' : /[iu]$/.exec(text)?.[0] };
}

/** The type that a name stands for, where it is an alias. */
function unaliased(source: ParsedSource, type: Name): Name {
  const declaration = declarationOf(source, type.name);
  if (declaration?.keyword !== 'alias') return type;
  return unaliased(source, new Parser(source, declaration.tokens.slice(3)).name());
}

function call(source: ParsedSource, callee: Name, args: Constant[]): Constant {
  const { name } = unaliased(source, callee);
  const declaration = declarationOf(source, name);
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
function kindOf(source: ParsedSource, type: Name): string | undefined {
  const { name, template } = unaliased(source, type);
  return template[0] ? kindOf(source, template[0] as Name) : /^(?:vec\d)?([fiu])(?:32)?$/.exec(name)?.[1];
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
