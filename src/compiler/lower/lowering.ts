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
  type Routine,
  type Typed,
} from '../check/tree.js';
import type { Scalar } from '../scalar.js';
import { ExpressionLowering } from './expressions.js';
import { ARGUMENTS, type FunctionFrame } from './frame.js';
import { instructionOf, isConstantly } from './lanes.js';
import { Mask } from './mask.js';
import { FALSE, loadFrom, type Place, Registers, storeTo, TRUE } from './storage.js';

/** Where the jumps in a statement lead. */
interface Targets {
  /** The lanes that have left the innermost loop or switch. */
  readonly broken?: Mask;
  readonly continued?: Mask;
  /** `isUnset` until the first `return` in the text. */
  readonly result?: { readonly place: Place; isUnset: boolean };
}

/** A function whose body the host supplies. */
export type HostFunction = (...args: Scalars[]) => Scalars;

/** A loop that is written out has no masks, and its counter folds into offsets and indices. */
const MOST_UNROLLED = { rounds: 32, instructions: 5000, inAll: 20_000 };

export class Lowering extends ExpressionLowering {
  readonly #hostFunctions: ReadonlyMap<string, HostFunction>;
  #block: Block | undefined;
  /** What the functions that were called so far write. */
  readonly #written = new Set<Named>();

  constructor(frame: FunctionFrame, hostFunctions: ReadonlyMap<string, HostFunction> = new Map()) {
    super(frame);
    this.#hostFunctions = hostFunctions;
  }

  call({ name, parameters, result: type, body, writes }: Routine, args: readonly (Scalars | Place)[]): Scalars {
    const host = this.#hostFunctions.get(name);
    if (host) return host(...(args as Scalars[]));
    for (const named of writes) this.#written.add(named);
    for (const [i, parameter] of parameters.entries()) this.bound.set(parameter, args[i]);
    const place = { storage: new Registers(this.frame.builder), offset: 0 };
    const entering = this.active.lanes;
    this.#lowerBlock(body, { result: { place, isUnset: true } });
    this.active.lanes = entering;
    return type ? loadFrom(place, type) : [];
  }

  #lowerBlock(block: Block, targets: Targets): void {
    this.#inBlock(block, () => this.#lowerFrom(block.statements, 0, targets));
  }

  #inBlock(block: Block | undefined, fill: () => void): void {
    const outer = this.#block;
    this.#block = block;
    this.frame.scoped(fill);
    this.#block = outer;
  }

  /** After a statement that lanes may jump out of, the rest is skipped if all of them have. */
  #lowerFrom(statements: readonly Action[], first: number, targets: Targets): void {
    for (let i = first; i < statements.length; i++) {
      this.#lowerStatement(statements[i], targets);
      if (statements[i].exits === NEXT || i + 1 === statements.length) continue;
      this.#where(this.active.lanes, () => this.#lowerFrom(statements, i + 1, targets));
      return;
    }
  }

  #where(lanes: Scalar, fill: () => void): void {
    this.active.lanes = lanes;
    if (isConstantly(lanes, 1)) fill();
    else if (!isConstantly(lanes, 0)) this.frame.builder.ifAny(instructionOf(this.frame.builder, lanes), fill);
  }

  #lowerStatement(action: Action, targets: Targets): void {
    this.frame.builder.spend(1);
    switch (action.kind) {
      case 'var': {
        const value = action.value && this.scalarsOf(action.value);
        const place = this.frame.variable(action.named.type, value, this.#written.has(action.named));
        this.bind(action.named, { ...place, owner: this.#block });
        break;
      }
      case 'let':
        this.bound.set(action.named, this.argumentOf(action.value));
        break;
      case 'assign':
        this.#assign(action);
        break;
      case 'evaluate':
        this.argumentOf(action.value);
        break;
      case 'block':
        this.#lowerBlock(action.body, targets);
        break;
      case 'if': {
        const [condition] = this.scalarsOf(action.condition);
        this.#branch([condition, condition.not()], [action.body, action.otherwise], targets, action.exits);
        break;
      }
      case 'switch':
        this.#switch(this.scalarsOf(action.selector)[0], action.cases, targets, action.exits);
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
    const [place, scalars] = [this.placeOf(target), this.scalarsOf(value)];
    const mask = place.owner && place.owner === this.#block ? TRUE : this.active.lanes;
    if (!components) storeTo(place, scalars, mask);
    else
      for (const [i, at] of components.entries()) storeTo({ ...place, offset: place.offset + at }, [scalars[i]], mask);
  }

  #jump(target: Mask | undefined): void {
    target?.add(this.active.lanes);
    this.active.lanes = FALSE;
  }

  #return(value: Typed | undefined, { result, continued }: Targets): void {
    const scalars = value ? this.scalarsOf(value) : [];
    if (result) {
      // Outside a loop, no lane has a result yet that the first `return` could spoil.
      storeTo(result.place, scalars, result.isUnset && !continued ? TRUE : this.active.lanes);
      result.isUnset = false;
    }
    this.#jump(undefined);
  }

  /** Runs each body for the lanes of its condition. `leaving` may hold those that a `break` sends past them. */
  #branch(
    conditions: Scalars,
    bodies: readonly Block[],
    targets: Targets,
    exits: number,
    leaving = new Mask(this.frame, FALSE),
  ): void {
    const entering = this.active.lanes;
    for (const [i, body] of bodies.entries()) {
      this.#where(entering.and(conditions[i]), () => this.#lowerBlock(body, targets));
      leaving.add(this.active.lanes);
    }
    this.active.lanes = exits === NEXT ? entering : leaving.lanes;
  }

  #switch(selector: Scalar, cases: readonly Case[], targets: Targets, exits: number): void {
    const anyOf = (truths: Scalars): Scalar => truths.reduce((a, b) => a.or(b), FALSE);
    const matches = cases.map(({ values }) => anyOf(values.map((value) => selector.eq(value))));
    const conditions = cases.map(({ isDefault }, i) => (isDefault ? matches[i].or(anyOf(matches).not()) : matches[i]));
    const broken = new Mask(this.frame, FALSE);
    this.#branch(
      conditions,
      cases.map(({ body }) => body),
      { ...targets, broken },
      exits,
      broken,
    );
  }

  #loop(loop: Loop, outer: Targets, exits: number): void {
    const [entering, broken] = [this.active.lanes, new Mask(this.frame, FALSE)];
    const targets = { ...outer, broken };
    if (this.#hasFewRounds(loop) && this.#unroll(loop, targets)) broken.add(this.active.lanes);
    else this.#repeat(loop, targets);
    this.active.lanes = exits === NEXT ? entering : broken.lanes;
  }

  /** Tries the head of a `for` with no lane on, so that nothing changes but its counter, which is then put back. */
  #hasFewRounds({ counter, condition, continuing }: Loop): boolean {
    if (!counter || !condition) return false;
    const place = this.bound.get(counter) as Place;
    const [entering, start] = [this.active.lanes, loadFrom(place, counter.type)];
    const conditionIs = (truth: number): boolean => isConstantly(this.scalarsOf(condition)[0], truth);
    this.active.lanes = FALSE;
    for (let round = 0; round < MOST_UNROLLED.rounds && conditionIs(1); round++) {
      this.#lowerFrom(continuing.statements, 0, {});
    }
    const hasEnded = conditionIs(0);
    storeTo(place, start);
    this.active.lanes = entering;
    return hasEnded;
  }

  /** Writes out rounds until they grow long, or the body makes their number uncertain. Gives whether the loop ended. */
  #unroll({ condition, body, continuing }: Loop, targets: Targets): boolean {
    const { active, frame } = this;
    const limit = Math.min(frame.builder.size + MOST_UNROLLED.instructions, MOST_UNROLLED.inAll);
    for (let round = 0; ; round++) {
      const [goesOn] = this.scalarsOf(condition as Typed);
      if (isConstantly(goesOn, 0)) return true;
      if (!isConstantly(goesOn, 1) || round === MOST_UNROLLED.rounds || frame.builder.size > limit) return false;
      const [entering, continued] = [active.lanes, new Mask(frame, FALSE)];
      const lowerBody = (): void => this.#lowerBlock(body, { ...targets, continued });
      if (body.exits & (BREAK | RETURN)) {
        this.#where(entering, lowerBody);
        active.add(continued.lanes);
      } else {
        lowerBody();
        active.lanes = entering;
      }
      this.#lowerFrom(continuing.statements, 0, targets);
    }
  }

  #repeat({ condition, body, continuing, breakIf, counter }: Loop, targets: Targets & { broken: Mask }): void {
    const [{ frame, active }, { broken }, outer] = [this, targets, this.#block];
    const { builder } = frame;
    const breakWhere = (lanes: Scalar): void => {
      broken.add(active.lanes.and(lanes));
      active.lanes = active.lanes.and(lanes.not());
    };
    const exitUnless = (lanes: Scalar): void => void builder.ordered('exit', [instructionOf(builder, lanes)]);
    // Lanes past the last item hold junk, with which the loop might never end.
    active.lanes = active.lanes.and(frame.item.lt(frame.argument(ARGUMENTS.count)));
    builder.loop(() =>
      // The body's own variables are always masked, since `continuing` may read them in lanes that skipped ahead.
      this.#inBlock(undefined, () => {
        if (condition) breakWhere(this.scalarsOf(condition)[0].not());
        exitUnless(active.lanes);
        const continued = new Mask(frame, FALSE);
        for (const statement of body.statements) {
          this.#lowerStatement(statement, { ...targets, continued });
          if (statement.exits & (BREAK | RETURN)) exitUnless(active.lanes.or(continued.lanes));
        }
        if (!(body.exits & (NEXT | CONTINUE))) return;
        active.add(continued.lanes);
        // A counter ends with its loop, so lanes that have left need not keep theirs.
        this.#inBlock(counter ? outer : continuing, () => {
          this.#lowerFrom(continuing.statements, 0, targets);
          if (breakIf) breakWhere(this.scalarsOf(breakIf)[0]);
        });
      }),
    );
  }
}
