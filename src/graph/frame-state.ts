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
