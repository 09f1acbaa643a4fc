import type { ImageNode } from '../../graph/nodes.js';
import type { Planes } from '../image/plane-io.js';
import type { PlanesOptions } from '../image/to-planes.js';

/** Takes a video's frames in order, and makes a file of one format. */
export interface VideoWriter {
  /** What to compute for an opaque frame, and as which planes. */
  fit(image: ImageNode): { readonly node: ImageNode } & Pick<PlanesOptions, 'format' | 'colorSpace' | 'chromaSiting'>;
  /** The planes may be reused once this has resolved. */
  add(planes: Planes, timing: { readonly timeMs: number; readonly delayMs: number }): Promise<void>;
  finish(): Promise<void>;
  /** Frees the encoders after a failure. */
  cancel(): Promise<void>;
}
