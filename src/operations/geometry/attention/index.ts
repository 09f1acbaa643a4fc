import type { Size } from '../../../core/region.js';
import type { FrameState } from '../../../graph/frame-state.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { cut, search } from './stages.js';

/** Keeps the window of that size which holds the subject. In a frame, the window moves on from the last one's. */
export function cropToSubject(image: ImageNode, window: Size, state: FrameState | undefined): ImageNode {
  const find = (last?: ImageNode): ImageNode => search.lower(image, { window, last, elapsedMs: state?.elapsedMs ?? 0 });
  return cut.lower(image, { window, focus: state?.carry('attention', image, find(), find) ?? find() });
}
