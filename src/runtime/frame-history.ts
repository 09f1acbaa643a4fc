// What steps carry from frame to frame. Each carried value is a pinned node whose origin reads the one before it. Once
// a frame's values are computed, those before them are released and their origins cut, so memory stays flat.
import { ignore } from '../core/async/promises.js';
import { withFrameState } from '../graph/frame-state.js';
import type { ImageNode, Node } from '../graph/nodes.js';
import type { ValueType } from '../graph/types.js';
import type { Session } from './session.js';

/** A frame's results may be asked for until it is no longer among this many of the latest. */
const FRAMES_HELD = 4;
const LOST = "a frame's state was lost with the GPU, or asked for too late, so its steps start afresh there";

class Carried<Type extends ValueType = ValueType> {
  readonly kind = 'cached';
  readonly type: Type;
  pinned = true;
  readonly #session: Session;
  readonly #standIn: Node<Type>;
  #value: Node<Type> | undefined;

  constructor(session: Session, value: Node<Type>, standIn: Node<Type>) {
    this.type = value.type as Type;
    this.#session = session;
    this.#value = value;
    this.#standIn = standIn;
  }

  origin(): Node<Type> {
    if (!this.#value) this.#session.settings.onWarning(LOST);
    this.#value ??= this.#standIn;
    return this.#value;
  }

  release(): void {
    this.#session.release(this, () => {
      [this.pinned, this.#value] = [false, undefined];
    });
  }
}

/** By the step that carries each. */
type Frame = Map<string, Carried>;

function release(frames: readonly Frame[]): void {
  for (const frame of frames) for (const value of frame.values()) value.release();
}

/** A pass over some frames may be left half way, with no call to say so. */
const dropped = new FinalizationRegistry(release);

/** The state of one chain of steps, over one pass of frames in order. */
export class FrameHistory {
  /** Whether any step has carried a value. */
  isUsed = false;
  readonly session: Session;
  /** The latest first. */
  readonly #frames: Frame[] = [];
  #timeMs = 0;
  #elapsedMs = 0;

  constructor(session: Session) {
    this.session = session;
  }

  /** Goes on to the next frame. It resolves once the backend has caught up with all but the last few. */
  advance(timeMs: number): Promise<unknown> | undefined {
    const frames = this.#frames;
    [this.#elapsedMs, this.#timeMs] = [Math.max(0, timeMs - this.#timeMs), timeMs];
    if (frames.unshift(new Map()) <= FRAMES_HELD) return undefined;
    // Nobody may have asked for a frame, and the later ones still need it. A failure comes again in their own requests.
    const targets = [...frames[FRAMES_HELD - 1].values()].map((node) => ({ node }));
    const computing = targets.length > 0 ? this.session.request('map', () => ({ targets, finish() {} })) : undefined;
    release(frames.splice(FRAMES_HELD));
    return computing?.catch(ignore);
  }

  /**
   * Calls `build`, which adds the present frame's steps to the graph. They are told apart by `part`, by their names, and
   * by their order among those of one name. Building a part again replaces what it carried.
   */
  lower<T>(build: () => T, part: number | string = ''): T {
    const uses = new Map<string, number>();
    const carry = <Type extends ValueType>(
      name: string,
      { type }: ImageNode,
      standIn: Node<Type>,
      next: (previous: Node<Type> | undefined) => Node<Type>,
    ): Node<Type> => {
      uses.set(name, (uses.get(name) ?? 0) + 1);
      const key = [part, name, uses.get(name), type.width, type.height, type.format, type.colorSpace].join();
      const [present, before] = this.#frames;
      const value = new Carried(this.session, next(before?.get(key) as Node<Type> | undefined), standIn);
      present.get(key)?.release();
      present.set(key, value);
      if (!this.isUsed) dropped.register(this, this.#frames);
      this.isUsed = true;
      return value;
    };
    return withFrameState({ elapsedMs: this.#elapsedMs, carry }, build);
  }

  /** Frees all that is carried, once the requests so far are done with it. The next frame is a first one. */
  clear(): void {
    release(this.#frames.splice(0));
  }
}
