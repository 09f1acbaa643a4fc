import { throwIfAborted } from '../../core/async/abort.js';
import { Semaphore } from '../../core/async/semaphore.js';
import { LruCache } from '../../core/lru-cache.js';
import { areaOf, clip, type Region, type Size } from '../../core/region.js';
import type { AnimationIndex } from '../../formats/animation-index.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { Backdrop } from '../../kernels/io/patch/patch.js';

/** How to get to a frame: the canvas to start from, if any, and the frames to draw on it in turn. */
export interface Route {
  readonly start: ImageNode | undefined;
  readonly steps: readonly number[];
}

// However long the animation is, its checkpoints stay within these.
const MOST_CHECKPOINTS = 16;
const CHECKPOINT_BYTES = 2 ** 27;
const CLOSEST_CHECKPOINTS = 12;
/** Enough for a few readers to go through one animation side by side. */
const MOST_RECENT = 6;
const NO_FRAME = -1;

/** Turns a file's patches into finished frames, in any order, by drawing on from the nearest canvas that it has. */
export abstract class Player<Index extends AnimationIndex> {
  protected readonly index: Index;
  /** For each frame, the one that it is drawn on. */
  readonly #parents: Int32Array;
  /** Frames from one checkpoint to the next. */
  readonly #spacing: number;
  readonly #checkpoints = new Map<number, ImageNode>();
  /** Extra checkpoints at halving distances, left by a seek backwards. They make playing in reverse n log n. */
  readonly #trail = new Map<number, ImageNode>();
  readonly #recent = new LruCache<number, ImageNode>(MOST_RECENT);
  readonly #mutex = new Semaphore();
  #position = 0;

  constructor(index: Index) {
    this.index = index;
    this.#parents = parentsOf(index);
    const affordable = Math.min(MOST_CHECKPOINTS, Math.floor(CHECKPOINT_BYTES / (4 * areaOf(index))));
    this.#spacing = Math.max(CLOSEST_CHECKPOINTS, Math.ceil(index.frames.length / (affordable + 1)));
  }

  frame(target: number, signal?: AbortSignal): Promise<ImageNode> {
    return this.#mutex.run(() => this.#recent.peek(target) ?? this.#seek(target, signal), { signal });
  }

  /** Whether the frame hides all that came before it. */
  protected abstract standsAlone(frame: number): boolean;
  /** `below` is the frame's parent as it was shown. */
  protected abstract draw(frame: number, below: ImageNode | undefined): Promise<ImageNode>;
  /** The same pixels in host memory, where no cache can evict them. */
  protected abstract toHost(canvas: ImageNode): Promise<ImageNode>;

  protected routeTo(target: number): Route {
    const steps: number[] = [];
    let start: ImageNode | undefined;
    for (let frame = target; frame !== NO_FRAME; frame = this.#parents[frame]) {
      const recent = frame === target ? undefined : this.#recent.peek(frame);
      start = recent ?? this.#checkpoints.get(frame) ?? this.#trail.get(frame);
      if (start) break;
      steps.push(frame);
      // Asking may cost a decode, which is wasted where the route ends at the parent anyway.
      const parent = this.#parents[frame];
      if (parent !== NO_FRAME && !this.#recent.peek(parent) && this.standsAlone(frame)) break;
    }
    return { start, steps: steps.reverse() };
  }

  /** What a frame finds on the canvas, once its parent has been disposed of. */
  protected backdropOf(frame: number, below: ImageNode | undefined): Backdrop | undefined {
    if (!below) return undefined;
    const { region, disposal } = this.index.frames[this.#parents[frame]];
    return { image: below, cleared: disposal === 'clear' ? clip(region, this.index) : undefined };
  }

  /** Notes that a frame and its parent are in use, and so are likely to be with the backend. */
  protected remember(frame: number, canvas: ImageNode): void {
    this.#recent.get(this.#parents[frame]);
    this.#recent.set(frame, canvas);
  }

  async #seek(target: number, signal: AbortSignal | undefined): Promise<ImageNode> {
    const goesBack = target < this.#position;
    this.#position = target;
    for (const frame of this.#trail.keys()) if (!goesBack || frame > target) this.#trail.delete(frame);

    const { start, steps } = this.routeTo(target);
    let canvas = start;
    for (const [i, frame] of steps.entries()) {
      throwIfAborted(signal);
      const isCostly = canvas !== undefined && this.#isCheckpoint(frame) && !this.standsAlone(frame);
      canvas = await this.draw(frame, canvas);
      this.remember(frame, canvas);
      const isTrail = goesBack && isPowerOfTwo(steps.length - 1 - i);
      if (isCostly || isTrail) (isCostly ? this.#checkpoints : this.#trail).set(frame, await this.toHost(canvas));
    }
    return canvas as ImageNode;
  }

  /** The first frame of each stretch that later frames are drawn on. */
  #isCheckpoint(frame: number): boolean {
    const startsStretch = Math.floor(frame / this.#spacing) > Math.floor(this.#parents[frame] / this.#spacing);
    return startsStretch && this.#parents[frame + 1] === frame && !this.#checkpoints.has(frame);
  }
}

/** A frame that is restored leaves no trace, and nothing is left of one that clears the whole canvas. */
function parentsOf({ frames, ...canvas }: AnimationIndex): Int32Array {
  const parents = new Int32Array(frames.length);
  let parent = NO_FRAME;
  for (const [frame, { region, disposal }] of frames.entries()) {
    parents[frame] = parent;
    if (disposal !== 'restore') parent = disposal === 'clear' && covers(region, canvas) ? NO_FRAME : frame;
  }
  return parents;
}

export function covers(region: Region, canvas: Size): boolean {
  return areaOf(clip(region, canvas)) === areaOf(canvas);
}

function isPowerOfTwo(value: number): boolean {
  return value > 0 && (value & (value - 1)) === 0;
}
