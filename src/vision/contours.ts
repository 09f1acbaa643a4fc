import type { KilnImage } from '../api/image/image.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import { boolean, integer, parseOptions } from '../core/parameters.js';
import { areaOf } from '../core/region.js';
import { foregroundOf, packBits } from '../kernels/vision/mask/bits.js';
import { requestOn } from './request.js';
import { type Contour, traceContours } from './tracing.js';

export interface FindContoursOptions extends Abortable {
  /** Keeps only the points at which a contour turns. They make the same polygon, and are quicker to list. */
  turnsOnly?: boolean;
  /** A mask whose contours have more in all is refused, since each takes about 100 bytes. By default 4,000,000. */
  maxPoints?: number;
}

const OPTIONS = {
  turnsOnly: boolean().default(false),
  maxPoints: integer(1, 2 ** 25).default(4_000_000),
  signal: signalParameter,
};

/** Traces the borders of a mask's regions and of their holes. Its foreground is where luma × alpha is over ½. */
export function findContours(mask: KilnImage, options?: FindContoursOptions): Promise<Contour[]> {
  return requestOn('findContours', 'mask', mask, () => {
    const { turnsOnly, maxPoints, signal } = parseOptions('findContours', OPTIONS, options);
    // Following a border is serial work, so the backend only packs the mask, to a bit for each pixel.
    const { words: node } = packBits(foregroundOf(mask.node));
    const words = new Int32Array(areaOf(node.type));
    function finish(): Contour[] {
      const contours = traceContours(words, mask, { maxPoints, turnsOnly });
      if (contours) return contours;
      const advice = 'drop the small regions first with dropRegions, or raise maxPoints';
      throw new KilnError('too-large', `findContours: the mask's contours have over ${maxPoints} points; ${advice}`);
    }
    return { targets: [{ node, into: bytesOf(words) }], signal, finish };
  });
}
