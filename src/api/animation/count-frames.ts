import type { SampleFormat } from '../../core/layout.js';
import { bytesOf } from '../../core/memory.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { countHistogram, type HistogramChannel, levelCount } from '../../kernels/histogram/count/histogram.js';
import type { Session } from '../../runtime/session.js';
import { forEachFrame } from '../frames/frame-stream.js';
import type { FrameSequence } from './frame-sequence.js';

/** The kernel counts in 32 bits. This leaves room for each bin to be rounded up. */
const MOST_COUNTED = 2 ** 32 - 2 ** 17;

/** One histogram of every frame. */
export async function countAllFrames(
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
