import { Semaphore } from '../../core/async/semaphore.js';
import { isPlainObject } from '../../core/errors.js';
import type { SampleFormat } from '../../core/layout.js';
import { parseOptions } from '../../core/parameters.js';
import { type BufferNode, sourceNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { type HistogramChannel, levelCount } from '../../kernels/histogram/count/histogram.js';
import { applyLevelMap, equalizationMap } from '../../kernels/histogram/equalize/equalize.js';
import { equalize } from '../../operations/histogram/equalize.js';
import type { Session } from '../../runtime/session.js';
import type { FrameSequence } from './frame-sequence.js';

interface SharedMap {
  /** The first frame's. Any frame in another format is converted to it. */
  readonly format: SampleFormat;
  readonly map: BufferNode;
}

/** Maps every frame's levels alike. The first frame that is asked for waits for a pass over them all. */
export function equalizeTogether(session: Session, sequence: FrameSequence, argument: unknown): FrameSequence {
  const options = argument === undefined || isPlainObject(argument) ? argument : { method: argument };
  const { smoothMs: _, ...schema } = equalize.parameters;
  const { method, mode } = parseOptions('equalize', schema, options);
  const channels: HistogramChannel[] = mode === 'luma' ? ['luma'] : ['red', 'green', 'blue'];

  const measure = async (signal: AbortSignal | undefined): Promise<SharedMap> => {
    const { format } = (await sequence.nodeAt(0, signal)).type;
    const { countAllFrames } = await import('./count-frames.js');
    const counts = await countAllFrames(session, sequence, format, channels, signal);
    const origin = equalizationMap(
      sourceNode(bufferOf(counts.byteLength), counts),
      levelCount(format),
      method === 'stretch',
    );
    return { format, map: { kind: 'cached', type: origin.type, pinned: false, origin: () => origin } };
  };
  const mutex = new Semaphore();
  let measured: SharedMap | undefined;
  return {
    ...sequence,
    async nodeAt(index, signal) {
      const { format, map } = await mutex.run(async () => (measured ??= await measure(signal)), { signal });
      return applyLevelMap(convertFormat(await sequence.nodeAt(index, signal), format), map, mode === 'luma', false);
    },
  };
}
