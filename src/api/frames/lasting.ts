// A frame whose steps carry state can be computed only while its history still holds that. One that is to last for
// longer is computed at once, and becomes a source.
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { hostBytes } from '../../graph/types.js';
import type { FrameHistory } from '../../runtime/frame-history.js';
import type { Session } from '../../runtime/session.js';
import type { StreamedFrame } from './frame-stream.js';

export function computedNow(session: Session, node: ImageNode, signal?: AbortSignal): Promise<ImageNode> {
  return session.request('map', () => {
    const into = session.allocateInternal(hostBytes(node.type));
    return { targets: [{ node, into }], signal, finish: () => sourceNode(node.type, into) };
  });
}

/** The histories that some frames came from, which are cleared when the last of them has been asked for. */
export class HistoriesInUse {
  readonly #histories = new Set<FrameHistory>();

  add({ histories = [] }: StreamedFrame): void {
    for (const history of histories) this.#histories.add(history);
  }

  clear(): void {
    for (const history of this.#histories) history.clear();
  }
}

/** The same frames, each valid for as long as it is kept. */
export async function* lastingFrames(
  frames: AsyncIterable<StreamedFrame>,
  signal: AbortSignal | undefined,
): AsyncGenerator<StreamedFrame> {
  const inUse = new HistoriesInUse();
  try {
    for await (const frame of frames) {
      inUse.add(frame);
      const session = frame.histories?.[0].session;
      yield session ? { ...frame, node: await computedNow(session, frame.node, signal), histories: undefined } : frame;
    }
  } finally {
    inUse.clear();
  }
}
