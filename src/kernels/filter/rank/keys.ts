import type { Border } from '../../../core/border.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { imageInput, imageOutput, pixelsWgsl } from '../../../kernel-kit/image/image.js';
import { constants } from '../../../wgsl/shader.js';
import keysWgsl from './keys.wgsl';
import storeKeysWgsl from './store-keys.wgsl';

/** What every ranking shader is specialised on. */
export interface Ranking {
  readonly format: PixelFormat;
  readonly border: Border;
  readonly opaque: boolean;
}

/** WGSL for `Sample`, `sampleAt` and `storeSamples`, over images that are already bound. */
export const KEYS = [keysWgsl, storeKeysWgsl];

/** The same, with the images `source` and `result`. */
export function rankedImages({ format, border, opaque }: Ranking): string[] {
  return [
    constants({ OPAQUE: opaque }),
    pixelsWgsl,
    imageInput('source', format, border),
    imageOutput('result', format),
    ...KEYS,
  ];
}
