import type { ImageNode, Node } from './nodes.js';
import type { ValueType } from './types.js';

/** What a step sees of the frames before the one that it works on. A still has none. */
export interface FrameState {
  /** Since the frame before. */
  readonly elapsedMs: number;
  /**
   * Gives `next` of what this step carried in the frame before, and holds that for the frame after. `next` gets nothing
   * in a first frame, or where `image`, the step's input, has changed its size, format or colour space.
   * `standIn` has the result's layout, and takes its place if it is ever lost.
   */
  carry<Type extends ValueType>(
    name: string,
    image: ImageNode,
    standIn: Node<Type>,
    next: (previous: Node<Type> | undefined) => Node<Type>,
  ): Node<Type>;
}

/** Graphs are built synchronously and belong to no engine, so one variable serves all engines. */
let current: FrameState | undefined;

/** That of the frame whose steps are being built, if any. */
export function currentFrameState(): FrameState | undefined {
  return current;
}

export function withFrameState<T>(state: FrameState, build: () => T): T {
  const outer = current;
  current = state;
  try {
    return build();
  } finally {
    current = outer;
  }
}
