import { allocateBytes, bytesOf, viewAs } from '../core/memory.js';
import type { ImageNode } from '../graph/nodes.js';
import { listPeaks, PEAK_BYTES, type PeakLimits } from '../kernels/vision/peaks/peaks.js';
import type { Target } from '../plan/planner.js';

export interface Peak {
  readonly x: number;
  readonly y: number;
  readonly value: number;
}

/** The targets for an image's local maxima, of which only as many bytes come back as are filled. */
export function preparePeaks(
  image: ImageNode,
  limits: PeakLimits,
): { targets: Target[]; highestFirst(): Iterable<Peak> } {
  const nodes = listPeaks(image, limits);
  const [into, count] = [allocateBytes(nodes.peaks.type.byteLength), new Uint32Array(1)];
  return {
    targets: [
      { node: nodes.peaks, into, neededBytes: () => PEAK_BYTES * count[0] },
      { node: nodes.count, into: bytesOf(count) },
    ],
    *highestFirst() {
      // As one number, a peak sorts by its value and then by its place, whatever order it was listed in.
      new BigUint64Array(into.buffer, into.byteOffset, count[0]).sort();
      const [indices, values] = [viewAs(Uint32Array, into), viewAs(Float32Array, into)];
      const { width } = image.type;
      for (let at = 2 * count[0] - 2; at >= 0; at -= 2) {
        yield { x: indices[at] % width, y: Math.floor(indices[at] / width), value: values[at + 1] };
      }
    },
  };
}
