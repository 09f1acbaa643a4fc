// Turns a checked function into instructions on four items at once, with every call written out. The lanes may go
// different ways, so all of them run every statement, under a mask of those that are really there. A jump only takes
// lanes out of that mask, and the statement that it leads to puts them back.
import type { Scalars } from '../builtins/overloads.js';
import {
  type Action,
  type Block,
  BREAK,
  type Case,
  CONTINUE,
  type Loop,
  type Named,
  NEXT,
  RETURN,
  type Reference,
  type Routine,
  type Typed,
} from '../check/tree.js';
import type { Scalar } from '../scalar.js';
import type { ListType } from '../types.js';
import { ARGUMENTS, type FunctionFrame } from './frame.js';
import { instructionOf, isConstantly } from './lanes.js';
import { elementOf, FALSE, loadFrom, type Place, Registers, storeTo, TRUE } from './storage.js';

/** A set of lanes that changes as the function runs. */
class Mask {
  readonly #register: Registers;

  constructor({ builder }: FunctionFrame, lanes: Scalar) {
    this.#register = new Registers(builder);
    this.lanes = lanes;
  }

  get lanes(): Scalar {
    return this.#register.load('bool', 0);
  }

  set lanes(lanes: Scalar) {
    this.#register.store(lanes, TRUE, 0);
  }

  add(lanes: Scalar): void {
    this.lanes = this.lanes.or(lanes);
  }
}

/** Where the jumps in a statement lead. */
interface Targets {
  /** The lanes that have left the innermost loop or switch. */
  readonly broken?: Mask;
  readonly continued?: Mask;
  /** `isUnset` until the first `return` in the text. */
  readonly result: { readonly place: Place; isUnset: boolean };
}

/** A function whose body the host supplies. */
export type HostFunction = (...args: Scalars[]) => Scalars;

export class Lowering {
  readonly #frame: FunctionFrame;
  readonly #hostFunctions: ReadonlyMap<string, HostFunction>;
  /** A variable and a pointer stand for a place. WGSL has no recursion, so each name has one meaning at a time. */
  readonly #bound = new Map<Named, Scalars | Place>();
  readonly #active: Mask;
  #block: Block | undefined;

  constructor(frame: FunctionFrame, hostFunctions: ReadonlyMap<string, HostFunction> = new Map()) {
    this.#frame = frame;
    this.#hostFunctions = hostFunctions;
    this.#active = new Mask(frame, TRUE);
  }

  bind(named: Named, place: Place): void {
    this.#bound.set(named, place);
  }

  call({ name, parameters, result: type, body }: Routine, args: readonly (Scalars | Place)[]): Scalars {
    const host = this.#hostFunctions.get(name);
    if (host) return host(...(args as Scalars[]));
    for (const [i, parameter] of parameters.entries()) this.#bound.set(parameter, args[i]);
    const place = { storage: new Registers(this.#frame.builder), offset: 0 };
    const entering = this.#active.lanes;
    this.#lowerBlock(body, { result: { place, isUnset: true } });
    this.#active.lanes = entering;
    return type ? loadFrom(place, type) : [];
  }

  #lowerBlock(block: Block, targets: Targets): void {
    this.#inBlock(block, () => this.#lowerFrom(block.statements, 0, targets));
  }

  #inBlock(block: Block | undefined, fill: () => void): void {
    const outer = this.#block;
    this.#block = block;
    this.#frame.scoped(fill);
    this.#block = outer;
  }

  /** After a statement that lanes may jump out of, the rest is skipped if all of them have. */
  #lowerFrom(statements: readonly Action[], first: number, targets: Targets): void {
    for (let i = first; i < statements.length; i++) {
      this.#lowerStatement(statements[i], targets);
      if (statements[i].exits === NEXT || i + 1 === statements.length) continue;
      this.#where(this.#active.lanes, () => this.#lowerFrom(statements, i + 1, targets));
      return;
    }
  }

  #where(lanes: Scalar, fill: () => void): void {
    this.#active.lanes = lanes;
    if (isConstantly(lanes, 1)) fill();
    else if (!isConstantly(lanes, 0)) this.#frame.builder.ifAny(instructionOf(this.#frame.builder, lanes), fill);
  }

  #lowerStatement(action: Action, targets: Targets): void {
    this.#frame.builder.spend(1);
    switch (action.kind) {
      case 'var': {
        const value = action.value && this.#valueOf(action.value);
        this.bind(action.named, { ...this.#frame.allocate(action.named.type, value), owner: this.#block });
        break;
      }
      case 'let':
        this.#bound.set(action.named, this.#argumentOf(action.value));
        break;
      case 'assign':
        this.#assign(action);
        break;
      case 'evaluate':
        this.#argumentOf(action.value);
        break;
      case 'block':
        this.#lowerBlock(action.body, targets);
        break;
      case 'if': {
        const [condition] = this.#valueOf(action.condition);
        this.#branch([condition, condition.not()], [action.body, action.otherwise], targets, action.exits);
        break;
      }
      case 'switch':
        this.#switch(this.#valueOf(action.selector)[0], action.cases, targets, action.exits);
        break;
      case 'loop':
        this.#loop(action, targets, action.exits);
        break;
      case 'return':
        this.#return(action.value, targets);
        break;
      default:
        this.#jump(action.kind === 'break' ? targets.broken : targets.continued);
        break;
    }
  }

  #assign({ target, value, components }: Extract<Action, { kind: 'assign' }>): void {
    const [place, scalars] = [this.#placeOf(target), this.#valueOf(value)];
    const mask = place.owner && place.owner === this.#block ? TRUE : this.#active.lanes;
    if (!components) storeTo(place, scalars, mask);
    else
      for (const [i, at] of components.entries()) storeTo({ ...place, offset: place.offset + at }, [scalars[i]], mask);
  }

  #jump(target: Mask | undefined): void {
    target?.add(this.#active.lanes);
    this.#active.lanes = FALSE;
  }

  #return(value: Typed | undefined, { result, continued }: Targets): void {
    const scalars = value ? this.#valueOf(value) : [];
    // Outside a loop, no lane has a result yet that the first `return` could spoil.
    storeTo(result.place, scalars, result.isUnset && !continued ? TRUE : this.#active.lanes);
    result.isUnset = false;
    this.#jump(undefined);
  }

  /** Runs each body for the lanes of its condition. `leaving` may hold those that a `break` sends past them. */
  #branch(
    conditions: Scalars,
    bodies: readonly Block[],
    targets: Targets,
    exits: number,
    leaving = new Mask(this.#frame, FALSE),
  ): void {
    const entering = this.#active.lanes;
    for (const [i, body] of bodies.entries()) {
      this.#where(entering.and(conditions[i]), () => this.#lowerBlock(body, targets));
      leaving.add(this.#active.lanes);
    }
    this.#active.lanes = exits === NEXT ? entering : leaving.lanes;
  }

  #switch(selector: Scalar, cases: readonly Case[], targets: Targets, exits: number): void {
    const anyOf = (truths: Scalars): Scalar => truths.reduce((a, b) => a.or(b), FALSE);
    const matches = cases.map(({ values }) => anyOf(values.map((value) => selector.eq(value))));
    const conditions = cases.map(({ isDefault }, i) => (isDefault ? matches[i].or(anyOf(matches).not()) : matches[i]));
    const broken = new Mask(this.#frame, FALSE);
    this.#branch(
      conditions,
      cases.map(({ body }) => body),
      { ...targets, broken },
      exits,
      broken,
    );
  }

  #loop({ condition, body, continuing, breakIf, ownsBlock }: Loop, targets: Targets, exits: number): void {
    const [frame, active, outer] = [this.#frame, this.#active, this.#block];
    const { builder } = frame;
    const [entering, broken] = [active.lanes, new Mask(frame, FALSE)];
    const breakWhere = (lanes: Scalar): void => {
      broken.add(active.lanes.and(lanes));
      active.lanes = active.lanes.and(lanes.not());
    };
    const exitUnless = (lanes: Scalar): void => void builder.ordered('exit', [instructionOf(builder, lanes)]);
    // Lanes past the last item hold junk, with which the loop might never end.
    active.lanes = entering.and(frame.item.lt(frame.argument(ARGUMENTS.count)));
    builder.loop(() =>
      // The body's own variables are always masked, since `continuing` may read them in lanes that skipped ahead.
      this.#inBlock(undefined, () => {
        if (condition) breakWhere(this.#valueOf(condition)[0].not());
        exitUnless(active.lanes);
        const continued = new Mask(frame, FALSE);
        for (const statement of body.statements) {
          this.#lowerStatement(statement, { ...targets, broken, continued });
          if (statement.exits & (BREAK | RETURN)) exitUnless(active.lanes.or(continued.lanes));
        }
        if (!(body.exits & (NEXT | CONTINUE))) return;
        active.add(continued.lanes);
        this.#inBlock(ownsBlock ? outer : continuing, () => {
          this.#lowerFrom(continuing.statements, 0, targets);
          if (breakIf) breakWhere(this.#valueOf(breakIf)[0]);
        });
      }),
    );
    active.lanes = exits === NEXT ? entering : broken.lanes;
  }

  #argumentOf(typed: Typed): Scalars | Place {
    return typed.kind === 'address' ? this.#placeOf(typed.reference) : this.#valueOf(typed);
  }

  #placeOf(reference: Reference): Place {
    if (reference.kind === 'variable') return this.#bound.get(reference.named) as Place;
    const base = this.#placeOf(reference.base);
    if (reference.kind === 'part') return { ...base, offset: base.offset + reference.offset };
    return elementOf(base, reference.base.type as ListType, this.#valueOf(reference.index)[0]);
  }

  #valueOf(typed: Typed): Scalars {
    this.#frame.builder.spend(1);
    switch (typed.kind) {
      case 'constant':
        return typed.value;
      case 'named':
        return this.#bound.get(typed.named) as Scalars;
      case 'compute':
        return typed.compute(...typed.operands.map((it) => this.#valueOf(it)));
      case 'index': {
        const [list, [index]] = [this.#valueOf(typed.base), this.#valueOf(typed.index)];
        const type = typed.base.type as ListType;
        return loadFrom(elementOf(this.#frame.indexable(type, list), type, index), typed.type);
      }
      case 'logical':
        return [this.#logical(typed.operator === '&&', typed.left, typed.right)];
      case 'call':
        return this.call(
          typed.callee,
          typed.args.map((it) => this.#argumentOf(it)),
        );
      default:
        return loadFrom(this.#placeOf(typed.reference), typed.type);
    }
  }

  /** The right side may call a function that changes something, so it runs only for the lanes that need it. */
  #logical(isAnd: boolean, left: Typed, right: Typed): Scalar {
    const [first] = this.#valueOf(left);
    const entering = this.#active.lanes;
    this.#active.lanes = entering.and(isAnd ? first : first.not());
    const [second] = this.#valueOf(right);
    this.#active.lanes = entering;
    return isAnd ? first.and(second) : first.or(second);
  }
}
