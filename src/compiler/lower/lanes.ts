// One scalar of four pixels at once, and the SIMD instructions for each primitive. A truth is a mask: all ones or none.
import { CONVERTIBLE, type Primitive, type Transcendental } from '../fold.js';
import type { SimdInstruction } from '../instructions.js';
import { Constant, Scalar } from '../scalar.js';
import type { ScalarName } from '../types.js';
import type { Builder } from './builder.js';
import { APPROXIMATIONS } from './transcendentals.js';

const BITWISE = /^(and|or|xor|not)$/;
const MINDS_SIGN = /^(min|max|lt|le|shr|div|rem)$/;
const LANE_BY_LANE = /^(shl|shr|div|rem|clz|ctz|popcnt)$/;

export function instructionOf(builder: Builder, scalar: Scalar): SimdInstruction {
  if (scalar instanceof Lanes) return scalar.instruction;
  const { type, value } = scalar as Constant;
  const word = type === 'bool' ? -Number(value) : Number((scalar as Constant).as('i32').value);
  return builder.pure('constant', [], word, word, word, word);
}

/** An instruction's result. What is known to be a constant comes as one, so that it folds. */
export function scalarFrom(builder: Builder, type: ScalarName, instruction: SimdInstruction): Scalar {
  const { op, immediates } = instruction;
  if (op !== 'constant' || immediates.some((it) => it !== immediates[0])) return new Lanes(builder, type, instruction);
  const word = new Constant('i32', immediates[0]);
  return type === 'bool' ? word.to(type) : word.as(type);
}

export function isConstantly(scalar: Scalar | undefined, value: number): boolean {
  return scalar instanceof Constant && Number(scalar.value) === value;
}

export class Lanes extends Scalar {
  readonly instruction: SimdInstruction;
  readonly #builder: Builder;

  constructor(builder: Builder, type: ScalarName, instruction: SimdInstruction) {
    super(type);
    this.#builder = builder;
    this.instruction = instruction;
  }

  perform(primitive: Primitive, operands: readonly Scalar[], result: ScalarName): Scalar {
    const simpler = shortcutOf(primitive, operands);
    if (simpler) return simpler;
    if (primitive === 'select') return this.#emit(result, 'v128.bitselect', operands);
    if (BITWISE.test(primitive)) return this.#emit(result, `v128.${primitive}`, operands);
    const onFloats = operands[0].type === 'f32';
    return onFloats ? this.#onFloats(primitive, operands, result) : this.#onIntegers(primitive, operands, result);
  }

  to(type: ScalarName): Scalar {
    if (type === this.type) return this;
    if (type === 'bool') return this.ne(0);
    if (this.type === 'bool') return this.as('i32').and(new Constant(type, 1).as('i32')).as(type);
    if (type === 'f32') return this.#emit(type, `f32x4.convert_i32x4_${signOf(this.type)}`, [this]);
    if (this.type !== 'f32') return this.as(type);
    // The instruction takes NaN to 0 and stops at the low end by itself. This order of operands keeps NaN.
    const bounded = this.#emit('f32', 'f32x4.pmin', [this, this.lift(CONVERTIBLE[type as 'i32' | 'u32'][1])]);
    return this.#emit(type, `i32x4.trunc_sat_f32x4_${signOf(type)}`, [bounded]);
  }

  as(type: ScalarName): Scalar {
    return new Lanes(this.#builder, type, this.instruction);
  }

  #onFloats(primitive: Primitive, operands: readonly Scalar[], result: ScalarName): Scalar {
    const [a, b] = operands;
    if (primitive in APPROXIMATIONS) return APPROXIMATIONS[primitive as Transcendental](a, b);
    if (primitive === 'rem') return a.sub(b.mul(a.div(b).apply('trunc')));
    // These give their first operand where either is NaN. With a constant first, NaN is clamped away, as on a GPU.
    if (/^m(in|ax)$/.test(primitive))
      return this.#emit(result, `f32x4.p${primitive}`, a instanceof Constant ? [a, b] : [b, a]);
    return this.#emit(result, `f32x4.${primitive === 'round' ? 'nearest' : primitive}`, operands);
  }

  #onIntegers(primitive: Primitive, operands: readonly Scalar[], result: ScalarName): Scalar {
    const [a, b] = operands;
    const name = MINDS_SIGN.test(primitive) ? `${primitive}_${signOf(a.type)}` : primitive;
    if (/^sh[lr]$/.test(primitive) && b instanceof Constant)
      return this.#emit(result, `i32x4.${name}`, [a], Number(b.value) & 31);
    if (/^(div|rem)$/.test(primitive)) return this.#emit(result, `i32.${name}`, [a, safeDivisor(a, b)]);
    return this.#emit(result, `${LANE_BY_LANE.test(primitive) ? 'i32' : 'i32x4'}.${name}`, operands);
  }

  #emit(type: ScalarName, op: string, operands: readonly Scalar[], ...immediates: number[]): Scalar {
    const instructions = operands.map((it) => instructionOf(this.#builder, it));
    return new Lanes(this.#builder, type, this.#builder.pure(op, instructions, ...immediates));
  }
}

function signOf(type: ScalarName): string {
  return type === 'u32' ? 'u' : 's';
}

/** Where WebAssembly would trap, WGSL gives the dividend and a remainder of 0, and so does dividing by 1. */
function safeDivisor(dividend: Scalar, divisor: Scalar): Scalar {
  const overflows = dividend.type === 'i32' && divisor.eq(-1).and(dividend.eq(-(2 ** 31)));
  return (overflows ? divisor.eq(0).or(overflows) : divisor.eq(0)).pick(1, divisor);
}

/** What needs no instruction, or a cheaper one, and is exact. */
function shortcutOf(primitive: Primitive, [a, b]: readonly Scalar[]): Scalar | undefined {
  const [constant, other] = a instanceof Constant ? [a, b] : [b, a];
  if (primitive === 'abs' && a.type === 'u32') return a;
  if (primitive === 'select' || !(constant instanceof Constant)) return undefined;
  const value = Number(constant.value);
  if (a.type === 'bool' && /^(and|or)$/.test(primitive))
    return (primitive === 'and') === (value === 1) ? other : constant;
  if (value === 1 && (primitive === 'mul' || (primitive === 'div' && other === a))) return other;
  if (value === 0 && a.type !== 'f32' && (primitive === 'add' || (/^sh[lr]$/.test(primitive) && other === a)))
    return other;
  if (other !== a || !(value > 0 && 2 ** Math.round(Math.log2(value)) === value)) return undefined;
  if (a.type === 'f32')
    return primitive === 'div' && value > 2 ** -126 && value < 2 ** 126 ? a.mul(1 / value) : undefined;
  if (primitive === 'mul') return a.shl(Math.log2(value));
  if (a.type === 'u32' && primitive === 'div') return a.shr(Math.log2(value));
  return a.type === 'u32' && primitive === 'rem' ? a.and(value - 1) : undefined;
}
