// Random, well-typed WGSL expressions. Each is its `code`, and `run`, which evaluates the same tree by the reference.
import * as wgsl from '../reference/wgsl/builtins.js';
import { exact, neg } from '../reference/wgsl/floats.js';

const { componentwise, wrap } = wgsl;

const scalar = (name) => ({ name, scalar: name, count: 0 });
const listOf = (name, item, count) => ({ name, item, count });
export const shaped = (name, count) =>
  count ? { ...listOf(`vec${count}<${name}>`, scalar(name), count), scalar: name } : scalar(name);
const matrix = (columns, rows) => ({
  ...listOf(`mat${columns}x${rows}<f32>`, shaped('f32', rows), columns),
  isMatrix: true,
});
export const array = (item, count) => listOf(`array<${item.name}, ${count}>`, item, count);

export const [F32, I32, U32, BOOL] = ['f32', 'i32', 'u32', 'bool'].map(scalar);
export const STRUCT = { name: 'Mixed', members: [F32, shaped('i32', 2), array(U32, 5), BOOL] };
const SIDES = [2, 3, 4];
export const TYPES = [
  ...[F32, F32, F32, I32, I32, U32, U32, BOOL],
  ...['f32', 'f32', 'i32', 'u32', 'bool'].flatMap((name) => SIDES.map((count) => shaped(name, count))),
  ...[matrix(2, 2), matrix(3, 3), matrix(4, 2), matrix(2, 3)],
  ...[array(F32, 3), array(I32, 6), array(shaped('f32', 2), 3), array(array(U32, 2), 3), STRUCT, array(STRUCT, 2)],
];

const EDGES = { i32: [-1, 2147483647, -2147483647, 65536], u32: [4294967295, 2147483648, 31, 32] };

/** Values are never changed in place, so that two variables can share one. */
export function zeroOf(type) {
  if (type.members) return type.members.map(zeroOf);
  return type.item ? Array(type.count).fill(zeroOf(type.item)) : ({ f32: exact(0), bool: false }[type.name] ?? 0);
}

/** An index out of range gives the last item. */
export const clampIndex = (index, count) => Math.min(index >>> 0, count - 1);

function combined(code, args, compute) {
  const run = (state) => compute(...args.map((it) => it.run(state)));
  return { code, run, isConstant: args.every((it) => it.isConstant) };
}

const call = (name, args, compute) => combined(`${name}(${args.map((it) => it.code).join(', ')})`, args, compute);
const binary = (a, operator, b, compute) => combined(`(${a.code} ${operator} ${b.code})`, [a, b], compute);

export class Expressions {
  /** Each has a `type`, `code` and `run`, and a variable `write` too. */
  names = [];
  functions = [];
  /** The types for which `opaque` was called. */
  hidden = new Map();
  #random;

  constructor(random) {
    this.#random = random;
  }

  chance(share) {
    return this.#random() < share;
  }

  below(count) {
    return Math.floor(this.#random() * count);
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  #entry(table) {
    return this.pick(Object.entries(table));
  }

  of(type, depth = 3) {
    for (;;) {
      const next = depth - 1;
      const makers = depth <= 0 ? [] : [...this.#common(type, next), ...(type.scalar ? this.#numeric(type, next) : [])];
      const made = this.pick([...makers, () => this.#part(type, next), () => this.#leaf(type)])();
      if (made) return made;
    }
  }

  /** WGSL refuses in a constant much that it defines at run time, such as a division by zero. */
  opaque(type, depth) {
    const it = this.of(type, depth);
    if (!it.isConstant) return it;
    if (!this.hidden.has(type.name)) this.hidden.set(type.name, `opaque${this.hidden.size}`);
    return { code: `${this.hidden.get(type.name)}(${it.code})`, run: it.run };
  }

  #leaf(type) {
    const named = this.names.filter((it) => it.type.name === type.name);
    if (named.length > 0 && this.chance(0.7)) return this.pick(named);
    return (this.chance(0.7) && this.#part(type, 0)) || this.constant(type);
  }

  constant(type) {
    if (type.item || type.members) {
      return this.chance(0.1)
        ? call(type.name, [], () => zeroOf(type))
        : this.#construct(type, (it) => this.constant(it));
    }
    const whole = this.chance(0.15)
      ? this.pick(EDGES[type.name] ?? [1])
      : this.below(12) - (type.name === 'u32' ? 0 : 4);
    const value = { f32: (this.below(48) - 16) / 16, bool: this.chance(0.5) }[type.name] ?? whole;
    const run = () => (type.name === 'f32' ? exact(value) : value);
    return {
      code: type.name === 'bool' ? `${value}` : `(${value}${type.name[0]})`,
      abstract: `(${value})`,
      run,
      isConstant: true,
    };
  }

  #construct(type, make) {
    const parts = type.members ?? Array(type.count).fill(type.item);
    return call(
      type.members || this.chance(0.5) ? type.name : type.name.split('<')[0],
      parts.map(make),
      (...values) => values,
    );
  }

  /** A member or an item of `base`, with `update` to make the whole from a new value of that part. */
  step(base, depth) {
    const { members, item, count, scalar } = base.type;
    const fixed = this.below(count ?? members.length);
    const index = members || this.chance(0.5) ? { run: () => fixed } : this.#index(count, depth);
    const written = members ? `.m${fixed}` : scalar && !index.code ? `.${'xyzw'[fixed]}` : `[${index.code ?? fixed}]`;
    const indexIn = (state) => (members ? fixed : clampIndex(index.run(state), count));
    return {
      type: item ?? members[fixed],
      code: base.code + written,
      indexIn,
      isConstant: base.isConstant && !index.code,
    };
  }

  /** It calls no function, which might change what is being indexed. */
  #index(count, depth) {
    const { functions } = this;
    this.functions = [];
    const it = this.opaque(this.pick([I32, U32]), Math.min(depth, 1));
    this.functions = functions;
    return this.chance(0.3) ? it : combined(`u32(${it.code}) % ${count}`, [it], (x) => (x >>> 0) % count);
  }

  #part(type, depth) {
    const holds = (outer) => outer.name === type.name || (outer.members ?? [outer.item]).some((it) => it && holds(it));
    const wider = (types) => types.filter((it) => it.name !== type.name && holds(it));
    const named = this.names.filter((it) => wider([it.type]).length > 0);
    const outer = this.pick(wider(TYPES));
    let whole = depth > 0 && outer && this.chance(0.4) ? { ...this.of(outer, depth), type: outer } : this.pick(named);
    while (whole && whole.type.name !== type.name) {
      if (!holds(whole.type)) return undefined;
      const [base, part] = [whole, this.step(whole, depth - 1)];
      whole = { ...part, run: (state) => base.run(state)[part.indexIn(state)] };
    }
    return whole;
  }

  /** A call of one of the program's own functions. A pointer leads to a variable of this function. */
  invoke(routine, depth) {
    const args = routine.parameters.map(({ type, isPointer }) => {
      if (!isPointer) return this.of(type, depth);
      const variable = this.pick(this.names.filter((it) => it.isLocal && it.type.name === type.name));
      return variable && { code: `&${variable.code}`, run: variable.cellIn };
    });
    if (args.includes(undefined)) return undefined;
    const run = (state) =>
      routine.run(
        state,
        args.map((it) => it.run(state)),
      );
    return { code: `${routine.name}(${args.map((it) => it.code).join(', ')})`, run };
  }

  #common(type, depth) {
    const routines = this.functions.filter((it) => it.result?.name === type.name);
    const makers = routines.flatMap((it) => Array(4).fill(() => this.invoke(it, depth)));
    if (type.item || type.members) makers.push(() => this.#construct(type, (it) => this.of(it, depth - 1)));
    if (!type.isMatrix) return makers;
    const [columns, rows, inner] = [type.count, type.item.count, this.pick(SIDES)];
    const [operator, compute] = this.pick(Object.entries(wgsl.FLOAT_OPERATORS).slice(0, 3));
    const product = (a, b) => b.map((column) => wgsl.matrixTimesVector(a, column));
    return [
      ...makers,
      () =>
        binary(this.of(type, depth), operator, this.of(operator === '*' ? F32 : type, depth), componentwise(compute)),
      () => binary(this.of(matrix(inner, rows), depth), '*', this.of(matrix(columns, inner), depth), product),
      () => call('transpose', [this.of(matrix(rows, columns), depth)], wgsl.transpose),
    ];
  }

  /** For a scalar or a vector. */
  #numeric(type, depth) {
    const like = (name) => shaped(name, type.count);
    const from = this.pick(['f32', 'i32', 'u32', 'bool']);
    const makers = [
      () =>
        call(
          type.name,
          [this.opaque(like(from), depth)],
          componentwise((x) => wgsl.convert(from, type.scalar, x)),
        ),
      () => {
        const args = [type, type, this.pick([BOOL, like('bool')])].map((it) => this.of(it, depth));
        return call(
          'select',
          args,
          componentwise((no, yes, condition) => (condition ? yes : no)),
        );
      },
    ];
    if (type.count) {
      const source = shaped(type.scalar, this.pick(SIDES));
      const picked = Array.from({ length: type.count }, () => this.below(source.count));
      const swizzled = (it) =>
        combined(`${it.code}.${picked.map((i) => 'rgba'[i]).join('')}`, [it], (v) => picked.map((i) => v[i]));
      makers.push(
        () => swizzled(this.of(source, depth)),
        () => call(type.name, [this.of(type.item, depth)], (x) => Array(type.count).fill(x)),
      );
    }
    const own = { f32: this.#onFloats, bool: this.#onTruths }[type.scalar] ?? this.#onIntegers;
    return [...makers, ...own.call(this, type, depth)];
  }

  /** The right side of an operator, which may be a scalar beside a vector, or an abstract number. */
  rightOf(type, operator, depth) {
    if (/[/%]/.test(operator) && this.chance(0.5)) return this.opaque(type, depth);
    const it = /[/%]/.test(operator)
      ? this.#divisor(type.scalar)
      : this.of(/[-+*]/.test(operator) && this.chance(0.3) ? scalar(type.scalar) : type, depth);
    return it.abstract && type.scalar !== 'bool' && this.chance(0.5) ? { ...it, code: it.abstract } : it;
  }

  #divisor(name) {
    const value = this.pick([1, 2, 3, 4, 7, 16]);
    return { code: `${value}`, run: () => (name === 'f32' ? exact(value) : value), isConstant: true };
  }

  operatorFor(type) {
    const [operator, compute] = this.#entry(type.scalar === 'f32' ? wgsl.FLOAT_OPERATORS : wgsl.INTEGER_OPERATORS);
    return [operator, componentwise(type.scalar === 'f32' ? compute : (a, b) => wrap(type.scalar, compute(a, b)))];
  }

  #arithmetic(type, depth) {
    const [operator, compute] = this.operatorFor(type);
    return binary(this.of(type, depth), operator, this.rightOf(type, operator, depth), compute);
  }

  #unpacking(type, depth) {
    const [name, [, unpack] = []] =
      this.pick(Object.entries(wgsl.UNPACKINGS).filter(([, [it]]) => it === type.name)) ?? [];
    return name && call(name, [this.of(U32, depth)], unpack);
  }

  #onFloats(type, depth) {
    const [side, other] = [type.count || this.pick(SIDES), this.pick(SIDES)];
    const vector = shaped('f32', side);
    const applied = ([name, compute], of) =>
      call(
        name,
        Array.from({ length: compute.length }, () => this.opaque(of, depth)),
        compute,
      );
    const builtin = () => {
      const [name, compute] = this.#entry(wgsl.ON_FLOATS);
      const args = Array.from({ length: compute.length }, () =>
        /^(abs|floor|round|min|sin|atan|mix|step)$/.test(name) ? this.of(type, depth) : this.opaque(type, depth),
      );
      if (/^(sqrt|inverseSqrt|log2?|pow)$/.test(name))
        args[0] = call('abs', [args[0]], componentwise(wgsl.ON_FLOATS.abs));
      if (/^a(sin|cos|tanh)$/.test(name)) args[0] = call('sin', [args[0]], componentwise(wgsl.ON_FLOATS.sin));
      return call(name, args, componentwise(compute));
    };
    const negated = (it) => combined(`(-${it.code})`, [it], componentwise(neg));
    const makers = [
      ...Array(4).fill(() => this.#arithmetic(type, depth)),
      builtin,
      builtin,
      builtin,
      () => negated(this.of(type, depth)),
    ];
    if (!type.count) {
      return [
        ...makers,
        () => applied(this.#entry(wgsl.MEASURES), vector),
        () => applied(['determinant', wgsl.determinant], matrix(side, side)),
      ];
    }
    return [
      ...makers,
      () => this.#unpacking(type, depth),
      () => applied(this.#entry({ ...wgsl.ON_VECTORS, ...(side === 3 && { cross: wgsl.cross }) }), type),
      () =>
        call(
          'refract',
          [type, type, F32].map((it) => this.opaque(it, depth)),
          wgsl.refract,
        ),
      () =>
        binary(this.of(matrix(other, side), depth), '*', this.of(shaped('f32', other), depth), wgsl.matrixTimesVector),
      () =>
        binary(this.of(shaped('f32', other), depth), '*', this.of(matrix(side, other), depth), wgsl.vectorTimesMatrix),
    ];
  }

  #onIntegers(type, depth) {
    const wrapped = (compute) => componentwise((...args) => wrap(type.scalar, compute(...args)));
    const amount = (count) => {
      const it = this.opaque(shaped('u32', count), depth - 1);
      return this.chance(0.2)
        ? it
        : combined(
            `(${it.code} % 37)`,
            [it],
            componentwise((x) => x % 37),
          );
    };
    const prefixed = (operator, it, compute) => combined(`(${operator}${it.code})`, [it], wrapped(compute));
    const [[shift, shifted], [name, compute], [packing, [packed, pack]]] = [
      wgsl.SHIFTS,
      wgsl.ON_INTEGERS,
      wgsl.PACKINGS,
    ].map((it) => this.#entry(it));
    const bits = this.below(32);
    const extract = (...args) => wgsl.extractBits(...args, type.scalar === 'i32');
    return [
      ...Array(4).fill(() => this.#arithmetic(type, depth)),
      () => binary(this.of(type, depth), shift, amount(type.count), wrapped(shifted)),
      () =>
        binary(
          this.opaque(type, depth),
          shift,
          call(shaped('u32', type.count).name, [{ code: bits, run: () => bits }], (x) => x),
          wrapped(shifted),
        ),
      () =>
        call(
          name,
          Array.from({ length: compute.length }, () => this.of(type, depth)),
          wrapped(compute),
        ),
      () => call('extractBits', [this.of(type, depth), amount(0), amount(0)], wrapped(extract)),
      () =>
        call(
          'insertBits',
          [this.of(type, depth), this.of(type, depth), amount(0), amount(0)],
          wrapped(wgsl.insertBits),
        ),
      () =>
        call(
          `bitcast<${type.name}>`,
          [this.of(shaped(this.pick(['i32', 'u32']), type.count), depth)],
          wrapped((x) => x),
        ),
      () =>
        type.scalar === 'i32' && this.chance(0.5)
          ? prefixed('-', this.of(type, depth), (x) => -x)
          : prefixed('~', this.of(type, depth), (x) => ~x),
      () =>
        type.name === 'u32'
          ? call(
              packing,
              [
                this.of(
                  TYPES.find((it) => it.name === packed),
                  depth,
                ),
              ],
              pack,
            )
          : this.#unpacking(type, depth),
    ];
  }

  #onTruths(type, depth) {
    const compared = () => {
      const of = shaped(this.pick(['f32', 'f32', 'i32', 'u32']), type.count);
      const [operator, compare] = this.#entry(of.scalar === 'f32' ? wgsl.FLOAT_COMPARISONS : wgsl.COMPARISONS);
      return binary(this.of(of, depth), operator, this.of(of, depth), componentwise(compare));
    };
    const both = (operator, compute) => () =>
      binary(this.of(type, depth), operator, this.of(type, depth), componentwise(compute));
    const negated = (it) =>
      combined(
        `(!${it.code})`,
        [it],
        componentwise((x) => !x),
      );
    const makers = [
      ...Array(6).fill(compared),
      both('&', (a, b) => a && b),
      both('|', (a, b) => a || b),
      both('!=', (a, b) => a !== b),
      () => negated(this.of(type, depth)),
    ];
    if (type.count) return makers;
    const lazily = (operator) => () => {
      const [a, b] = [this.opaque(BOOL, depth), this.of(BOOL, depth)];
      return {
        code: `(${a.code} ${operator} ${b.code})`,
        run: (state) => (a.run(state) === (operator === '&&') ? b.run(state) : operator === '||'),
      };
    };
    const [name, method] = this.pick([
      ['all', 'every'],
      ['any', 'some'],
    ]);
    return [
      ...makers,
      lazily('&&'),
      lazily('||'),
      () => call(name, [this.of(shaped('bool', this.pick(SIDES)), depth)], (v) => v[method](Boolean)),
    ];
  }
}
