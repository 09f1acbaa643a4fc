// What `map` does, for animations and videos alike.
import { Semaphore } from '../../core/async/semaphore.js';
import { allocateBytes } from '../../core/memory.js';
import { invalidParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { hostBytes, rgbaOf } from '../../graph/types.js';
import { FrameHistory } from '../../runtime/frame-history.js';
import type { Session } from '../../runtime/session.js';
import type { FrameSequence } from '../animation/frame-sequence.js';
import { KilnImage } from '../image/image.js';
import { checkSameSize, type FrameStream, type StreamedFrame, shownDelay } from './frame-stream.js';
import { computedNow } from './lasting.js';

/** After a seek, a chain that carries state starts this many frames early. */
const RUN_UP = 8;

/** Calls a user's chain on frames, and checks what it gives. `Place` is how the chain is told which frame it has. */
export class FrameChain<Place> {
  readonly #session: Session;
  readonly #chain: (image: KilnImage, place: Place) => KilnImage;
  readonly #maySizesDiffer: boolean;
  #size: Size | undefined;
  #carriesState = false;

  constructor(session: Session, chain: (image: KilnImage, place: Place) => KilnImage, maySizesDiffer = false) {
    if (typeof chain !== 'function') throw invalidParameter('map', 'the chain', 'a function', chain);
    this.#session = session;
    this.#chain = chain;
    this.#maySizesDiffer = maySizesDiffer;
  }

  lower(node: ImageNode, index: number, place: Place): ImageNode {
    const chain = this.#chain;
    const result = chain(new KilnImage(this.#session, node), place);
    if (!(result instanceof KilnImage)) throw invalidParameter('map', "the chain's result", 'an image', result);
    if (!this.#maySizesDiffer) this.#size ??= result.node.type;
    checkSameSize('map', index, result, this.#size ?? result);
    return result.node;
  }

  /** The size of its results. Until there is one, it is called on a blank image of the size that `sourceSize` gives. */
  size(sourceSize: () => Size, index: number, place: Place): Size {
    return this.#size ?? this.lower(blankImage(sourceSize()), index, place).type;
  }

  /** The frames of `source`, each taken through the chain. `isPipe` says that they can be read only once. */
  over(source: FrameStream, placeOf: (frame: StreamedFrame) => Place, isPipe = false): FrameStream['frames'] {
    const chain = this;
    return async function* frames(signal, range): AsyncGenerator<StreamedFrame> {
      const history = new FrameHistory(chain.#session);
      const first = range?.first ?? 0;
      const runsUp = chain.#carriesState || isPipe;
      const start = runsUp ? Math.max(0, first - RUN_UP) : first;
      let mustRunUp = false;
      for await (const frame of source.frames(signal, range && { ...range, first: start })) {
        await history.advance(frame.timeMs);
        const node = chain.#lowerIn(history, frame.node, frame.index, placeOf(frame));
        mustRunUp = history.isUsed && !runsUp && first > 0 && frame.index === first;
        if (mustRunUp) break;
        const histories = history.isUsed ? [...(frame.histories ?? []), history] : frame.histories;
        if (frame.index >= first) yield { ...frame, node, histories };
      }
      // Only its first frame shows that a chain carries state.
      if (!mustRunUp) return;
      history.clear();
      yield* frames(signal, range);
    };
  }

  /** The same for frames that can be had in any order. With state, they take turns, and each is computed at once. */
  overSequence(source: FrameSequence, placeOf: (index: number) => Place): FrameSequence['nodeAt'] {
    const [history, mutex] = [new FrameHistory(this.#session), new Semaphore()];
    let [next, timeMs] = [0, 0];
    const inTurn = async (index: number, signal: AbortSignal | undefined): Promise<ImageNode> => {
      if (index < next || index > next + RUN_UP) {
        history.clear();
        next = Math.max(0, index - RUN_UP);
      }
      for (;;) {
        const [own, frame] = [next, await source.nodeAt(next, signal)];
        await history.advance(timeMs);
        timeMs += shownDelay(source.delaysMs[next++]);
        const node = this.#lowerIn(history, frame, own, placeOf(own));
        if (own < index) continue;
        const result = computedNow(this.#session, node, signal);
        if (next === source.delaysMs.length) history.clear();
        return result;
      }
    };
    return async (index, signal) => {
      if (source.arePages) return this.lower(await source.nodeAt(index, signal), index, placeOf(index));
      if (!this.#carriesState) {
        const trial = new FrameHistory(this.#session);
        void trial.advance(0);
        const node = this.#lowerIn(trial, await source.nodeAt(index, signal), index, placeOf(index));
        if (!trial.isUsed) return node;
      }
      return mutex.run(() => inTurn(index, signal), { signal });
    };
  }

  #lowerIn(history: FrameHistory, node: ImageNode, index: number, place: Place): ImageNode {
    const result = history.lower(() => this.lower(node, index, place));
    this.#carriesState ||= history.isUsed;
    return result;
  }
}

/** It takes no memory unless it is computed. */
function blankImage(size: Size): ImageNode {
  const type = rgbaOf(size, 'u8');
  return { kind: 'cached', type, pinned: false, origin: () => sourceNode(type, allocateBytes(hostBytes(type))) };
}
