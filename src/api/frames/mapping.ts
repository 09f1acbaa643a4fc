// What `map` does, for animations and videos alike.
import { allocateBytes } from '../../core/memory.js';
import { invalidParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { hostBytes, rgbaOf } from '../../graph/types.js';
import type { Session } from '../../runtime/session.js';
import { KilnImage } from '../image/image.js';
import { checkSameSize, type FrameStream, type StreamedFrame } from './frame-stream.js';

/** Calls a user's chain on frames, and checks what it gives. `Place` is how the chain is told which frame it has. */
export class FrameChain<Place> {
  readonly #session: Session;
  readonly #chain: (image: KilnImage, place: Place) => KilnImage;
  readonly #maySizesDiffer: boolean;
  #size: Size | undefined;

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

  /** The frames of `source`, each taken through the chain. */
  over(source: FrameStream, placeOf: (frame: StreamedFrame) => Place): FrameStream['frames'] {
    const chain = this;
    return async function* (signal, range) {
      for await (const frame of source.frames(signal, range)) {
        yield { ...frame, node: chain.lower(frame.node, frame.index, placeOf(frame)) };
      }
    };
  }
}

/** It takes no memory unless it is computed. */
function blankImage(size: Size): ImageNode {
  const type = rgbaOf(size, 'u8');
  return { kind: 'cached', type, pinned: false, origin: () => sourceNode(type, allocateBytes(hostBytes(type))) };
}
