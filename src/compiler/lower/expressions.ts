// The half of lowering that works out values and places. lowering.ts adds the statements.
import type { Scalars } from '../builtins/overloads.js';
import type { Named, Reference, Routine, Typed } from '../check/tree.js';
import type { Scalar } from '../scalar.js';
import type { ListType } from '../types.js';
import type { FunctionFrame } from './frame.js';
import { Mask } from './mask.js';
import { elementOf, loadFrom, type Place, TRUE } from './storage.js';

export abstract class ExpressionLowering {
  protected readonly frame: FunctionFrame;
  /** A variable and a pointer stand for a place. WGSL has no recursion, so each name has one meaning at a time. */
  protected readonly bound = new Map<Named, Scalars | Place>();
  /** The lanes that are really at the code being lowered. */
  protected readonly active: Mask;

  constructor(frame: FunctionFrame) {
    this.frame = frame;
    this.active = new Mask(frame, TRUE);
  }

  abstract call(routine: Routine, args: readonly (Scalars | Place)[]): Scalars;

  bind(named: Named, place: Place): void {
    this.bound.set(named, place);
  }

  protected argumentOf(typed: Typed): Scalars | Place {
    return typed.kind === 'address' ? this.placeOf(typed.reference) : this.scalarsOf(typed);
  }

  protected placeOf(reference: Reference): Place {
    if (reference.kind === 'variable') return this.bound.get(reference.named) as Place;
    const base = this.placeOf(reference.base);
    if (reference.kind === 'part') return { ...base, offset: base.offset + reference.offset };
    return elementOf(base, reference.base.type as ListType, this.scalarsOf(reference.index)[0]);
  }

  protected scalarsOf(typed: Typed): Scalars {
    this.frame.builder.spend(1);
    switch (typed.kind) {
      case 'constant':
        return typed.value;
      case 'named':
        return this.bound.get(typed.named) as Scalars;
      case 'compute':
        return typed.compute(...typed.operands.map((it) => this.scalarsOf(it)));
      case 'index': {
        const [list, [index]] = [this.scalarsOf(typed.base), this.scalarsOf(typed.index)];
        const type = typed.base.type as ListType;
        return loadFrom(elementOf(this.frame.indexable(type, list), type, index), typed.type);
      }
      case 'logical':
        return [this.#logical(typed.operator === '&&', typed.left, typed.right)];
      case 'call':
        return this.call(
          typed.callee,
          typed.args.map((it) => this.argumentOf(it)),
        );
      default:
        return loadFrom(this.placeOf(typed.reference), typed.type);
    }
  }

  /** The right side may call a function that changes something, so it runs only for the lanes that need it. */
  #logical(isAnd: boolean, left: Typed, right: Typed): Scalar {
    const [first] = this.scalarsOf(left);
    const entering = this.active.lanes;
    this.active.lanes = entering.and(isAnd ? first : first.not());
    const [second] = this.scalarsOf(right);
    this.active.lanes = entering;
    return isAnd ? first.and(second) : first.or(second);
  }
}
