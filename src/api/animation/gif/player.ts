import { LruCache } from '../../../core/lru-cache.js';
import { areaOf } from '../../../core/region.js';
import type { GifIndex } from '../../../formats/gif/gif-index.js';
import { decodeFrame } from '../../../formats/gif/patches.js';
import { type CachedNode, type ImageNode, sourceNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { drawPatch, hidesCanvas } from '../../../kernels/io/patch/patch.js';
import type { Session } from '../../../runtime/session.js';
import { preparePixels } from '../../image/pixel-io.js';
import { covers, Player } from '../player.js';

/** Frames that nobody looks at are computed in batches of this many, which bounds the size of a request. */
const LONGEST_BACKLOG = 4;

/** So many of the latest canvases stay with the backend. Its own limit would be too many of a large one. */
const MOST_HELD = 6;

/** A frame's canvas. It is drawn on its parent's the first time, and replayed from the file if it is evicted. */
class CanvasNode implements CachedNode<ImageType> {
  readonly kind = 'cached';
  readonly pinned = false;
  readonly type: ImageType;
  /** Let go of at first use: otherwise a frame that is kept would keep every frame before it. */
  pending: PendingDraw | undefined;
  readonly origin: () => ImageNode;

  constructor(first: PendingDraw, originOf: (canvas: CanvasNode) => ImageNode) {
    this.type = first.node.type;
    this.pending = first;
    this.origin = () => originOf(this);
  }

  /** How many canvases, up to this one, have not been computed yet. */
  get backlog(): number {
    if (!this.pending) return 0;
    return 1 + (this.pending.below instanceof CanvasNode ? this.pending.below.backlog : 0);
  }
}

interface PendingDraw {
  readonly node: ImageNode;
  /** The canvas that it starts from. */
  readonly below: ImageNode | undefined;
}

/** Decodes indices on the host, and leaves the drawing, and the canvas, to the backend. */
export class GifPlayer extends Player<GifIndex> {
  readonly #session: Session;
  readonly #bytes: Uint8Array;
  readonly #held = new LruCache<CanvasNode, true>(MOST_HELD, (_, canvas) => this.#session.release(canvas));
  readonly #reportDamage: (damage: string) => void;

  constructor(session: Session, bytes: Uint8Array, index: GifIndex, reportDamage: (damage: string) => void) {
    super(index);
    this.#session = session;
    this.#bytes = bytes;
    this.#reportDamage = reportDamage;
  }

  protected standsAlone(frame: number): boolean {
    const entry = this.index.frames[frame];
    if (entry.transparentIndex !== undefined || !covers(entry.region, this.index)) return false;
    // Its data may still turn out to end early.
    return hidesCanvas(decodeFrame(this.#bytes, entry, this.index).patches[0], this.index);
  }

  protected async draw(frame: number, below: ImageNode | undefined): Promise<ImageNode> {
    if (below instanceof CanvasNode && below.backlog >= LONGEST_BACKLOG) {
      await this.#session.request('frame', () => ({ targets: [{ node: below }], finish() {} }));
    }
    return new CanvasNode({ node: this.#drawing(frame, below), below }, this.#originOf.bind(this, frame));
  }

  protected async toHost(canvas: ImageNode): Promise<ImageNode> {
    const { data } = await this.#session.request('frame', () => preparePixels(this.#session, canvas, {}));
    return sourceNode(canvas.type, data);
  }

  #originOf(frame: number, canvas: CanvasNode): ImageNode {
    const { node, below } = canvas.pending ?? this.#replay(frame, canvas);
    canvas.pending = undefined;
    if (below instanceof CanvasNode) this.#held.set(below, true);
    this.#held.set(canvas, true);
    return node;
  }

  #replay(frame: number, canvas: CanvasNode): PendingDraw {
    const { start, steps } = this.routeTo(frame);
    // Frames that were kept tend to be read in order, and the next can then start from this one.
    this.remember(frame, canvas);
    return { node: steps.reduce((below, step) => this.#drawing(step, below), start) as ImageNode, below: start };
  }

  #drawing(frame: number, below: ImageNode | undefined): ImageNode {
    const entry = this.index.frames[frame];
    const { patches, missing } = decodeFrame(this.#bytes, entry, this.index);
    if (missing > 0)
      this.#reportDamage(`is damaged: frame ${frame} lacks ${missing} of its ${areaOf(entry.region)} pixels`);
    const [first, ...others] = patches;
    const drawing = drawPatch(this.index, this.backdropOf(frame, below), first);
    return others.reduce((image, patch) => drawPatch(this.index, { image }, patch), drawing);
  }
}
