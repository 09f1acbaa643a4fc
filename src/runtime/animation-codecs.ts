import type { EncoderSettings } from './platform.js';

export const ANIMATION_FORMATS = ['gif', 'webp'] as const;
/** The formats that an animation can be written in. */
export type AnimationFormat = (typeof ANIMATION_FORMATS)[number];

/** All of an animation's finished frames. The size is that of one. */
export interface RawAnimation {
  readonly width: number;
  readonly height: number;
  /** 8-bit RGBA with straight alpha, one frame after another. For a GIF, each pixel is opaque or all zeros. */
  readonly data: Uint8Array;
  /** One for each frame, in whole milliseconds. For a GIF they are multiples of 10. */
  readonly delaysMs: readonly number[];
  /** How often it plays again after the first time, up to 65,535, or `Infinity`. */
  readonly repeats: number;
}

/** What animations need from a platform, beside its decoder of stills, which also reads the frames of a WebP. */
export interface AnimationCodecs {
  /** Fails with `unsupported-format` where the platform cannot write that format. */
  encodeAnimation(
    animation: RawAnimation,
    format: AnimationFormat,
    settings: EncoderSettings,
  ): Promise<Uint8Array<ArrayBuffer>>;
}
