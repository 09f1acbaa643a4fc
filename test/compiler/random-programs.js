// Random, well-typed pixel functions, with every kind of statement. What they compute on the way goes into two private
// variables, a sum of floats and a hash of integers, and those into the result.
import { componentwise, wrap } from '../reference/wgsl/builtins.js';
import { accuracy, add, exact, Undecided } from '../reference/wgsl/floats.js';
import { paint, seededRandom } from '../support/images.js';
import { array, BOOL, Expressions, F32, I32, STRUCT, shaped, TYPES, U32, zeroOf } from './random-expressions.js';

const [WIDTH, HEIGHT] = [7, 3];
const GAINS = [0.5, -1.25, 2, 0.125, 1.5];
const [VEC4F, VEC2I] = [shaped('f32', 4), shaped('i32', 2)];

const indented = (lines) => lines.map((line) => `  ${line}`);
const braced = (head, { lines }, tail = '') => [`${head} {`.trim(), ...indented(lines), `}${tail}`];

/** `run` gives nothing, or the jump that ends the statement: `break`, `continue` or `{ returned }`. */
function sequence(statements) {
  const run = (state) => {
    for (const statement of statements) {
      const jump = statement.run(state);
      if (jump) return jump;
    }
  };
  return { lines: statements.flatMap((it) => it.lines), run };
}

const simple = (line, action) => ({ lines: [line], run: (state) => void action(state) });

class Generator extends Expressions {
  #count = 0;

  /** A name's value is in a cell of the state, which a pointer shares. */
  declare(type, kind, code = `v${this.#count++}`) {
    const cellIn = (state) => state[code];
    const written = kind === 'pointer' ? `(*${code})` : code;
    const named = { type, name: code, code: written, cellIn, run: (state) => cellIn(state).value };
    this.names.push({
      ...named,
      isVariable: /var|private|pointer/.test(kind),
      isLocal: kind === 'var',
      isConstant: kind === 'const',
    });
    return named;
  }

  #scoped(make) {
    const { length } = this.names;
    const made = make();
    this.names.length = length;
    return made;
  }

  #binding(type = this.pick(TYPES)) {
    const kind = this.pick(['var', 'var', 'var', 'let', 'const']);
    const value =
      kind === 'const' ? this.constant(type) : kind === 'var' && this.chance(0.2) ? undefined : this.of(type);
    // A device's compiler may not zero a variable again in each round of a loop.
    const initializer = value ? ` = ${value.code}` : this.loopDepth > 0 ? ` = ${type.name}()` : '';
    const { name } = this.declare(type, kind);
    const line = `${kind} ${name}${!value || this.chance(0.3) ? `: ${type.name}` : ''}${initializer};`;
    return simple(line, (state) => (state[name] = { value: value ? value.run(state) : zeroOf(type) }));
  }

  /** Adds all of a value to the sum and the hash. */
  #record(it, type) {
    if (type.members || type.item) {
      const parts = (type.members ?? Array(type.count).fill(type.item)).map((part, i) => {
        const code = `${it.code}${type.members ? `.m${i}` : `[${i}]`}`;
        return this.#record({ code, run: (state) => it.run(state)[i] }, part);
      });
      return sequence(parts);
    }
    if (type.name === 'f32')
      return simple(`total += ${it.code};`, (state) => (state.total.value = add(state.total.value, it.run(state))));
    return simple(
      `hash = hash * 31 + u32(${it.code});`,
      (state) => (state.hash.value = wrap('u32', Math.imul(state.hash.value, 31) + Number(it.run(state)))),
    );
  }

  #observation() {
    const type = this.pick(TYPES.filter((it) => it.scalar));
    const value = this.of(type);
    const named = this.declare(type, 'let');
    const binding = simple(
      `let ${named.name} = ${value.code};`,
      (state) => (state[named.name] = { value: value.run(state) }),
    );
    return sequence([binding, this.#record(named, type)]);
  }

  #assignment() {
    const variable = this.pick(this.names.filter((it) => it.isVariable));
    const path = [];
    let target = variable;
    while (!(target.type.scalar && !target.type.count) && this.chance(0.7)) {
      target = this.step(target, 1);
      path.push(target);
    }
    const { type } = target;
    const isNumeric = type.scalar && type.scalar !== 'bool';
    const [operator, compute] = isNumeric && this.chance(0.6) ? this.operatorFor(type) : ['', (_, value) => value];
    const value = operator ? this.rightOf(type, operator, 2) : this.of(type);
    const replace = (whole, [index, ...rest], part) =>
      index === undefined ? part : whole.with(index, replace(whole[index], rest, part));
    return simple(`${target.code} ${operator}= ${value.code};`, (state) => {
      const [cell, indices] = [variable.cellIn(state), path.map((it) => it.indexIn(state))];
      const changed = compute(
        indices.reduce((whole, index) => whole[index], cell.value),
        value.run(state),
      );
      cell.value = replace(cell.value, indices, changed);
    });
  }

  #jump({ result, canBreak, canContinue }) {
    const kind = this.pick([
      'return',
      ...(canBreak ? ['break', 'break'] : []),
      ...(canContinue ? ['continue', 'continue'] : []),
    ]);
    return kind === 'return' ? this.#return(result) : { lines: [`${kind};`], run: () => kind };
  }

  #return(type) {
    const value = type && this.of(type);
    return { lines: [value ? `return ${value.code};` : 'return;'], run: (state) => ({ returned: value?.run(state) }) };
  }

  #block(context, depth, jumpShare = 0) {
    return this.#scoped(() => {
      const statements = Array.from({ length: 1 + this.below(3) }, () => this.#statement(context, depth));
      return sequence(this.chance(jumpShare) ? [...statements, this.#jump(context)] : statements);
    });
  }

  #if(context, depth) {
    // One way always leads on, since a device warns of code that cannot be reached.
    const shares = this.pick([
      [0.6, 0],
      [0.6, 0],
      [0, 0.6],
    ]);
    const [condition, body] = [this.of(BOOL), this.#block(context, depth, shares[0])];
    const otherwise = this.chance(0.5) ? this.#block(context, depth, shares[1]) : sequence([]);
    const lines = [
      ...braced(`if (${condition.code})`, body),
      ...(otherwise.lines.length > 0 ? braced('else', otherwise) : []),
    ];
    return { lines, run: (state) => (condition.run(state) ? body : otherwise).run(state) };
  }

  #switch(context, depth) {
    const selector = this.opaque(U32, 2);
    const clauses = this.pick([['0', '1, 3', 'default'], ['default, 2', '0'], ['default']]);
    const bodies = clauses.map((_, i) => this.#block({ ...context, canBreak: true }, depth, i > 0 ? 0.5 : 0));
    const cases = sequence(
      bodies.map((body, i) => ({ lines: braced(clauses[i] === 'default' ? 'default:' : `case ${clauses[i]}:`, body) })),
    );
    const run = (state) => {
      const labels = [selector.run(state) % 5, 'default'];
      const jump =
        bodies[labels.map((label) => clauses.findIndex((it) => it.includes(label))).find((i) => i >= 0)].run(state);
      return jump === 'break' ? undefined : jump;
    };
    return { lines: braced(`switch (${selector.code} % 5)`, cases), run };
  }

  /** Every form counts its rounds, of which each pixel has its own number. */
  #loop(context, depth) {
    return this.#scoped(() => {
      const [form, limit] = [
        this.pick(['for', 'while', 'loop']),
        this.chance(0.4) ? this.constant(I32) : this.opaque(I32, 2),
      ];
      const [{ name: rounds }, { name: i }] = [this.declare(I32, 'let'), this.declare(I32, 'let')];
      this.loopDepth++;
      const early = form === 'loop' ? this.#binding() : sequence([]);
      const body = sequence([
        early,
        this.#block({ ...context, canBreak: true, canContinue: true }, depth, form === 'loop' ? 0 : 0.1),
      ]);
      const continuing =
        form === 'loop' ? this.#scoped(() => sequence([this.#assignment(), this.#observation()])) : sequence([]);
      this.loopDepth--;
      const ending = { lines: [...continuing.lines, `${i} += 1;`, `break if ${i} >= ${rounds};`] };
      const lines = {
        for: braced(`for (var ${i} = 0; ${i} < ${rounds}; ${i}++)`, body),
        while: [`var ${i} = 0;`, ...braced(`while (${i} < ${rounds})`, { lines: [`${i}++;`, ...body.lines] })],
        loop: [`var ${i} = 0;`, ...braced('loop', { lines: [...body.lines, ...braced('continuing', ending)] })],
      }[form];
      const run = (state) => {
        state[rounds] = { value: limit.run(state) & 3 };
        for (let round = 0; round < Math.max(state[rounds].value, Number(form === 'loop')); round++) {
          state[i] = { value: round + Number(form === 'while') };
          const jump = body.run(state);
          if (jump && jump !== 'continue') return jump === 'break' ? undefined : jump;
          continuing.run(state);
        }
      };
      return { lines: [`let ${rounds} = ${limit.code} & 3;`, ...lines], run };
    });
  }

  #call() {
    const call = this.functions.length > 0 && this.invoke(this.pick(this.functions), 2);
    return call ? simple(`${call.code};`, call.run) : this.#observation();
  }

  #statement(context, depth) {
    const plain = [this.#binding, this.#assignment, this.#assignment, this.#observation, this.#call].map(
      (it) => () => it.call(this),
    );
    const nested = [this.#if, this.#if, this.#switch, this.#loop, this.#loop].map(
      (it) => () => it.call(this, context, depth - 1),
    );
    return this.pick(depth > 0 ? [...plain, ...nested] : plain)();
  }

  /** With `isMain` it has more statements, and records its variables at the end. */
  routine(name, result, parameters, isMain) {
    this.loopDepth = 0;
    return this.#scoped(() => {
      const names = parameters.map(({ type, isPointer }) => this.declare(type, isPointer ? 'pointer' : 'let').name);
      const statements = [this.#binding(), this.#binding(this.pick(this.favourites))];
      for (let i = 0; i < (isMain ? 4 : 2); i++) statements.push(this.#statement({ result }, isMain ? 2 : 1));
      const recorded = isMain ? this.names.filter((it) => it.isVariable).map((it) => this.#record(it, it.type)) : [];
      const body = sequence([...statements, ...recorded, this.#return(result)]);
      const declared = parameters.map(
        ({ type, isPointer }, i) => `${names[i]}: ${isPointer ? `ptr<function, ${type.name}>` : type.name}`,
      );
      const run = (state, args) => {
        for (const [i, arg] of args.entries()) state[names[i]] = parameters[i].isPointer ? arg : { value: arg };
        return body.run(state).returned;
      };
      return {
        name,
        result,
        parameters,
        run,
        lines: braced(`fn ${name}(${declared.join(', ')})${result ? ` -> ${result.name}` : ''}`, body),
      };
    });
  }
}

/** `evaluate` gives each pixel's four bounded floats, or undefined where the rounding on the way leaves them open. */
function drawProgram(random) {
  const generator = new Generator(random);
  const pixels = paint(WIDTH, HEIGHT, () => [0, 0, 0, 0].map(() => (1 + Math.floor(63 * random())) / 64), 'f32');
  const colorAt = (x, y) => Array.from(pixels.data.subarray(4 * (y * WIDTH + x)).slice(0, 4), exact);
  const parameters = { gain: 0.75, steps: [3, -2], gains: GAINS };
  const fixed = { gain: exact(0.75), steps: [3, -2], gains: componentwise(exact)(GAINS), imageSize: [WIDTH, HEIGHT] };
  const inputs = {
    gain: F32,
    steps: VEC2I,
    gains: array(F32, GAINS.length),
    imageSize: VEC2I,
    here: VEC4F,
    place: VEC2I,
    bits: shaped('u32', 3),
  };
  for (const [name, type] of Object.entries(inputs)) generator.declare(type, 'let', name);
  generator.favourites = [generator.pick(TYPES), generator.pick(TYPES)];
  const privates = generator.favourites.map((type) => ({
    value: generator.constant(type),
    ...generator.declare(type, 'private'),
  }));
  for (let i = generator.below(3); i > 0; i--) {
    const taken = [
      { type: generator.pick(TYPES) },
      { type: generator.pick(generator.favourites), isPointer: generator.chance(0.6) },
    ];
    generator.functions.push(
      generator.routine(`f${i}`, generator.pick([undefined, F32, I32, U32, BOOL, VEC4F, generator.pick(TYPES)]), taken),
    );
  }
  const main = generator.routine('compute', F32, [], true);
  const wgsl = [
    `struct Mixed { ${STRUCT.members.map((it, i) => `m${i}: ${it.name}`).join(', ')} }`,
    'var<uniform> gain: f32; var<uniform> steps: vec2i; var<uniform> gains: array<f32, 5>;',
    'var<private> here: vec4f; var<private> place: vec2i; var<private> bits: vec3u; var<private> total: f32; var<private> hash: u32;',
    ...privates.map(({ name, value }) => `var<private> ${name} = ${value.code};`),
    ...Array.from(generator.hidden, ([type, name]) => `fn ${name}(x: ${type}) -> ${type} { return x; }`),
    ...[...generator.functions, main].flatMap((it) => it.lines),
    'fn pixel(color: vec4f, position: vec2i) -> vec4f {',
    '  here = color; place = position; bits = vec3u(color.rgb * 64) * vec3u(1, 97, 2654435761);',
    '  let result = compute();',
    '  return vec4f(result, total, f32(hash >> 16), f32(hash & 0xffff));',
    '}',
  ].join('\n');

  function evaluateAt(x, y) {
    const here = colorAt(x, y);
    const bits = [1, 97, 2654435761].map((factor, i) => wrap('u32', Math.imul(here[i].value * 64, factor)));
    const starting = privates.map(({ name, value }) => [name, value.run()]);
    const values = [...Object.entries({ ...fixed, here, place: [x, y], bits, total: exact(0), hash: 0 }), ...starting];
    const state = Object.fromEntries(values.map(([name, value]) => [name, { value }]));
    const result = main.run(state, []);
    return [result, state.total.value, exact(state.hash.value >>> 16), exact(state.hash.value & 0xffff)];
  }

  function evaluate(slack) {
    accuracy.slack = slack;
    return Array.from({ length: WIDTH * HEIGHT }, (_, i) => {
      try {
        return evaluateAt(i % WIDTH, Math.floor(i / WIDTH));
      } catch (error) {
        if (error instanceof Undecided) return undefined;
        throw error;
      }
    });
  }
  return { wgsl, pixels, parameters, evaluate };
}

/** What a transcendental function may be off by: a few units in the last place, and on a GPU what WGSL allows. */
export const SLACK = { cpu: 2 ** -21, gpu: 2 ** -10 };

/** The first from this seed in which most pixels have a right answer, even on a GPU. */
export function randomProgram(seed) {
  const random = seededRandom(seed);
  for (;;) {
    const program = drawProgram(random);
    if (program.evaluate(SLACK.gpu).filter(Boolean).length > (WIDTH * HEIGHT) / 2) return program;
  }
}

/** Gives the share of the pixels that have a right answer, and the first that differs from it. */
export function compareWith(program, { data }, slack) {
  const wanted = program.evaluate(slack);
  const isWrong = (pixel, i) => pixel?.some(({ value, error }, c) => !(Math.abs(data[4 * i + c] - value) <= error));
  const at = wanted.findIndex(isWrong);
  const mismatch =
    at < 0 ? undefined : `pixel ${at} is ${data.subarray(4 * at, 4 * at + 4)}, and not ${JSON.stringify(wanted[at])}`;
  return { decided: wanted.filter(Boolean).length / wanted.length, mismatch };
}
