// What a loop carries from round to round: one lazy value, or several by name.
import { isPlainObject } from '../../core/errors.js';
import { invalidParameter } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import { hostBytes } from '../../graph/types.js';
import { fuseRun } from '../../kernel-kit/fusion/fuse.js';
import { runEndingAt } from '../../plan/planner.js';
import type { Kept } from '../../runtime/pin.js';
import type { KilnArray } from '../array/array.js';
import type { KilnBuffer } from '../custom/buffer.js';
import { KilnImage } from '../image/image.js';

export type StateMember = KilnImage | KilnArray | KilnBuffer;

/** A state as its user sees it, and its members in a row. */
export interface State<Each extends StateMember = StateMember> {
  readonly value: unknown;
  readonly members: readonly Each[];
  /** Of the members, unless there is a lone one. */
  readonly names?: readonly string[];
}

export type KeptState = State<StateMember & Kept>;

const MEMBER = 'an image, an array or a buffer';

/** A buffer's class comes with the GPU backend, so a member is known by what it can do. */
function isMember(value: unknown): value is StateMember {
  return !isPlainObject(value) && typeof (value as Partial<StateMember> | undefined)?.keep === 'function';
}

export function firstState(start: unknown): State {
  const names = isPlainObject(start) ? Object.keys(start) : undefined;
  if (names ? names.length === 0 : !isMember(start)) {
    throw invalidParameter('repeat', 'the start', `${MEMBER}, or an object of those`, start);
  }
  return stateLike({ names }, start, 'the start');
}

/** Checks that `value` has the members that `names` lists, and leaves out any others. */
export function stateLike({ names }: Pick<State, 'names'>, value: unknown, what: string): State {
  if (names && !isPlainObject(value)) throw invalidParameter('repeat', what, `{ ${names.join(', ')} }`, value);
  const members = (names?.map((name) => (value as Record<string, unknown>)[name]) ?? [value]).map((member, i) => {
    if (isMember(member)) return member;
    throw invalidParameter('repeat', names ? `${names[i]} in ${what}` : what, MEMBER, member);
  });
  return stateOf(members, names);
}

function stateOf<Each extends StateMember>(members: readonly Each[], names: State['names']): State<Each> {
  return { value: names ? Object.fromEntries(names.map((name, i) => [name, members[i]])) : members[0], members, names };
}

export function kept({ members, names }: State): KeptState {
  const pinned = members.map((member) => member.keep());
  return stateOf(pinned, names);
}

/** Rounds images as `keep()` does, and holds nothing. Otherwise steps would fuse across rounds, and skip that rounding. */
export function rounded({ members, names }: State): State {
  const stored = members.map((member) => (member instanceof KilnImage ? member.derive(endOfRun(member.node)) : member));
  return stateOf(stored, names);
}

function endOfRun(node: ImageNode): ImageNode {
  return node.kind === 'pointwise' ? endOfRun(fuseRun(...runEndingAt(node), new Map())) : node;
}

export function bytesOfState({ members }: State): number {
  return members.reduce((total, it) => total + ('node' in it ? hostBytes(it.node.type) : 4 * it.capacity), 0);
}
