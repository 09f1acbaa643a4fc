// Arithmetic on one scalar of a WGSL value. Operators and built-in functions are written once, in these methods. On
// constants they give constants, which is how the checker evaluates them; on `Lanes` they add instructions.
import { bitcast, convert, fold, type Primitive, type Raw } from './fold.js';
import type { ScalarName } from './types.js';

/** A number stands for a constant of the other operand's type. */
export type Operand = Scalar | number;

const COMPARISON = /^(eq|ne|lt|le)$/;

export abstract class Scalar {
  readonly type: ScalarName;

  constructor(type: ScalarName) {
    this.type = type;
  }

  /** Works out a primitive, of which this is an operand. */
  abstract perform(primitive: Primitive, operands: readonly Scalar[], result: ScalarName): Scalar;

  /** The same number in another type. */
  abstract to(type: ScalarName): Scalar;

  /** The same bits in another type. */
  abstract as(type: ScalarName): Scalar;

  apply(primitive: Primitive, ...others: Operand[]): Scalar {
    const operands = [this, ...others.map((it) => this.lift(it))];
    return performerOf(operands).perform(primitive, operands, COMPARISON.test(primitive) ? 'bool' : this.type);
  }

  lift(operand: Operand): Scalar {
    return typeof operand === 'number' ? new Constant(this.type, operand) : operand;
  }

  /** For a truth. One of the two must be a `Scalar`. */
  pick(ifTrue: Operand, ifFalse: Operand): Scalar {
    const typed = (typeof ifTrue === 'number' ? ifFalse : ifTrue) as Scalar;
    const operands = [typed.lift(ifTrue), typed.lift(ifFalse), this];
    if (this instanceof Constant) return operands[this.value ? 0 : 1];
    return this.perform('select', operands, typed.type);
  }

  add(other: Operand): Scalar {
    return this.apply('add', other);
  }

  sub(other: Operand): Scalar {
    return this.apply('sub', other);
  }

  mul(other: Operand): Scalar {
    return this.apply('mul', other);
  }

  div(other: Operand): Scalar {
    return this.apply('div', other);
  }

  /** `other − this`. */
  from(other: Operand): Scalar {
    return this.lift(other).sub(this);
  }

  neg(): Scalar {
    return this.apply('neg');
  }

  abs(): Scalar {
    return this.apply('abs');
  }

  sqrt(): Scalar {
    return this.apply('sqrt');
  }

  min(other: Operand): Scalar {
    return this.apply('min', other);
  }

  max(other: Operand): Scalar {
    return this.apply('max', other);
  }

  /** NaN gives `low`, as on a GPU. */
  clamp(low: Operand, high: Operand): Scalar {
    return this.max(low).min(high);
  }

  and(other: Operand): Scalar {
    return this.apply('and', other);
  }

  or(other: Operand): Scalar {
    return this.apply('or', other);
  }

  xor(other: Operand): Scalar {
    return this.apply('xor', other);
  }

  not(): Scalar {
    return this.apply('not');
  }

  shl(bits: Operand): Scalar {
    return this.apply('shl', bits);
  }

  shr(bits: Operand): Scalar {
    return this.apply('shr', bits);
  }

  eq(other: Operand): Scalar {
    return this.apply('eq', other);
  }

  ne(other: Operand): Scalar {
    return this.apply('ne', other);
  }

  lt(other: Operand): Scalar {
    return this.apply('lt', other);
  }

  le(other: Operand): Scalar {
    return this.apply('le', other);
  }

  gt(other: Operand): Scalar {
    return this.lift(other).lt(this);
  }

  ge(other: Operand): Scalar {
    return this.lift(other).le(this);
  }
}

export class Constant extends Scalar {
  readonly value: Raw;

  /** The value is rounded or wrapped to the type. */
  constructor(type: ScalarName, value: Raw | boolean) {
    super(type);
    this.value = fold('same', type, [value]);
  }

  perform(primitive: Primitive, operands: readonly Scalar[], result: ScalarName): Constant {
    const values = operands.map((it) => (it as Constant).value);
    return new Constant(result, fold(primitive, operands[0].type, values));
  }

  to(type: ScalarName): Constant {
    return new Constant(type, convert(this.value, type));
  }

  as(type: ScalarName): Constant {
    return new Constant(type, bitcast(this.value, type));
  }
}

function performerOf(operands: readonly Scalar[]): Scalar {
  return operands.find((it) => !(it instanceof Constant)) ?? operands[0];
}

export function sum(terms: readonly Scalar[]): Scalar {
  return terms.reduce((total, term) => total.add(term));
}
