// `resize` is in a page's first load, and these two stages of it are not. Each is declared as an operation's `lower` is,
// so the build leaves a stub for it (scripts/lib/on-demand.mjs).
import { SUBJECT_LINES } from '../../../core/abi.js';
import type { Size } from '../../../core/region.js';
import type { ImageNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { cropAt, findSubject } from '../../../kernels/geometry/attention/attention.js';
import { smallCopy } from '../../../kernels/geometry/resample/small-copy.js';

interface Stage<Values> {
  onDemand(type: ImageType, values: Values): Partial<ImageType>;
  lower(image: ImageNode, values: Values): ImageNode;
}

const defineStage = <Values>(stage: Stage<Values>): Stage<Values> => stage;

/** Only one side of a window that covers a box is ever shorter than the picture's. */
export const search = defineStage<{ window: Size; last?: ImageNode; elapsedMs: number }>({
  onDemand: () => ({ width: 4, height: 1, format: 'f32' }),
  lower(image, { window, ...history }) {
    const side = window.height < image.type.height ? 'height' : 'width';
    const share = window[side] / image.type[side];
    return findSubject(overviewOf(image), { ...history, isVertical: side === 'height', share });
  },
});

export const cut = defineStage<{ window: Size; focus: ImageNode }>({
  onDemand: (_, { window: { width, height } }) => ({ width, height }),
  lower: (image, { window, focus }) => cropAt(image, window, focus),
});

function overviewOf(image: ImageNode): ImageNode {
  const { width, height } = image.type;
  const shrunk = (side: number): number => Math.ceil((side * SUBJECT_LINES) / Math.max(SUBJECT_LINES, width, height));
  return smallCopy(image, { width: shrunk(width), height: shrunk(height) }, 'premultiplied');
}
