import { asKilnError, KilnError } from '../../core/errors.js';
import { invalidParameter, number, parseParameter } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import type { Dom } from '../canvas/canvas.js';
import { type PlanesOptions, preparePlanes } from './to-planes.js';

export interface ToVideoFrameOptions extends Omit<PlanesOptions, 'into' | 'chromaSiting'> {
  /** In microseconds, as in WebCodecs. */
  timestamp: number;
  duration?: number;
}

const TIMESTAMP = number(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const DURATION = number(0, Number.MAX_SAFE_INTEGER).optional();

export function prepareVideoFrame(
  session: Session,
  image: ImageNode,
  options: ToVideoFrameOptions,
): PreparedRequest<Dom<'VideoFrame'>> {
  if (typeof VideoFrame === 'undefined') {
    throw new KilnError('unsupported-format', 'toVideoFrame needs a browser with WebCodecs; elsewhere use planes()');
  }
  const { timestamp, duration, ...rest } = options ?? {};
  parseParameter('toVideoFrame', 'timestamp', TIMESTAMP, timestamp);
  parseParameter('toVideoFrame', 'duration', DURATION, duration);
  // The frame takes the memory over.
  if ('into' in rest) throw invalidParameter('toVideoFrame', 'into', 'left out', rest.into);
  const { targets, signal, finish } = preparePlanes(session, image, rest);
  return {
    targets,
    signal,
    async finish() {
      const { width, height, data, ...planes } = await finish();
      const init = { ...planes, codedWidth: width, codedHeight: height, timestamp, duration, transfer: [data.buffer] };
      try {
        return new VideoFrame(data, init as VideoFrameBufferInit);
      } catch (error) {
        const what = `${width}×${height} ${planes.format}`;
        throw asKilnError(error, 'unsupported-format', `toVideoFrame: this browser makes no frame of ${what}`);
      }
    },
  };
}
