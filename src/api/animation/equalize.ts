import { Semaphore } from '../../core/async/semaphore.js';
import { isPlainObject } from '../../core/errors.js';
import type { SampleFormat } from '../../core/layout.js';
import { bytesOf } from '../../core/memory.js';
import { parseOptions } from '../../core/parameters.js';
import { type BufferNode, sourceNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { countHistogram, type HistogramChannel, levelCount } from '../../kernels/histogram/count/histogram.js';
import { applyLevelMap, equalizationMap } from '../../kernels/histogram/equalize/equalize.js';
import { equalize } from '../../operations/histogram/equalize.js';
import type { Session } from '../../runtime/session.js';
import { forEachFrame } from '../frames/frame-stream.js';
import type { FrameSequence } from './frame-sequence.js';

interface SharedMap {
  /** The first frame's. Any frame in another format is converted to it. */
  readonly format: SampleFormat;
  readonly map: BufferNode;
}

/** The kernel counts in 32 bits. This leaves room for each bin to be rounded up. */
const MOST_COUNTED = 2 ** 32 - 2 ** 17;

/** Maps every frame's levels alike. The first frame that is asked for waits for a pass over them all. */
export function equalizeTogether(session: Session, sequence: FrameSequence, argument: unknown): FrameSequence {
  const options = argument === undefined || isPlainObject(argument) ? argument : { method: argument };
  const { smoothMs: _, ...schema } = equalize.parameters;
  const { method, mode } = parseOptions('equalize', schema, options);
  const channels: HistogramChannel[] = mode === 'luma' ? ['luma'] : ['red', 'green', 'blue'];

  const measure = async (signal: AbortSignal | undefined): Promise<SharedMap> => {
    const { format } = (await sequence.nodeAt(0, signal)).type;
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

async function countAllFrames(
  session: Session,
  sequence: FrameSequence,
  format: SampleFormat,
  channels: readonly HistogramChannel[],
  signal: AbortSignal | undefined,
): Promise<Uint32Array> {
  const totals = new Float64Array(channels.length * levelCount(format));
  await forEachFrame(sequence, signal, ({ node: frame }) =>
    session.request('equalize', () => {
      const counts = new Uint32Array(totals.length);
      const node = countHistogram(convertFormat(frame, format), channels, levelCount(format));
      const finish = (): void => {
        for (let i = 0; i < counts.length; i++) totals[i] += counts[i];
      };
      return { targets: [{ node, into: bytesOf(counts) }], finish };
    }),
  );
  const pixels = totals.reduce((sum, count) => sum + count) / channels.length;
  const divisor = Math.max(1, pixels / MOST_COUNTED);
  return Uint32Array.from(totals, (count) => Math.ceil(count / divisor));
}
