// From a file's bytes to its picture. The content decides the format, never the name.
import type { ColorSpace } from '../../core/color-spaces.js';
import { asKilnError, KilnError } from '../../core/errors.js';
import type { Picture } from '../../core/pixels.js';
import type { FileColorimetry } from '../../formats/color/read-profile.js';
import { checkClaim } from '../../formats/file-checks.js';
import type { Metadata } from '../../formats/header.js';
import { claimOf, identify, type Signature } from '../../formats/signatures.js';
import type { Codecs, DecoderSettings, LoadedFile } from '../../runtime/codecs.js';

/** Upright, with straight alpha. */
export interface DecodedPicture extends Picture {
  /** What the values mean, where they are in no named space. `colorSpace` is then the smallest that holds them. */
  readonly colorimetry?: FileColorimetry;
  readonly metadata?: Metadata;
  readonly warnings?: readonly string[];
}

/** As much of a session as decoding needs. */
export interface Decoder {
  readonly platform: Pick<Codecs, 'decode' | 'needsHeader'>;
  readonly settings: { readonly maxPixels: number };
}

export interface Reading extends Pick<DecoderSettings, 'shrinkTo' | 'partial' | 'page'> {
  /** The space that the picture is bound for, which decides who converts it. */
  readonly colorSpace?: ColorSpace | 'keep';
  /** An animation of a kind that cannot be played is an error, and not a warning. */
  readonly strict?: boolean;
}

const READABLE = 'expected JPEG, PNG, WebP, AVIF, TIFF, GIF, BMP or Netpbm';

export function signatureOfImage({ bytes, name }: LoadedFile): Signature {
  const signature = identify(bytes);
  if (signature ? signature.format === 'svg' : /\.svgz?$/i.test(name)) {
    const advice = 'unless it is asked to, with the svg option of open or --svg of "kiln apply"';
    throw new KilnError('unsupported-format', `${name} is SVG, which Kiln cannot read ${advice}`);
  }
  if (!signature) throw new KilnError('unsupported-format', `${name} is not an image: ${READABLE}`);
  if (signature.format === 'video')
    throw new KilnError('unsupported-format', `${name} is a video, which is for openVideo: ${READABLE}`);
  if (signature.reader === 'none') throw unreadable(name, signature);
  return signature;
}

export function unreadable(name: string, { title }: Signature, cause?: unknown): KilnError {
  return new KilnError('unsupported-format', `${name} is ${title}, which Kiln cannot read: ${READABLE}`, { cause });
}

export async function decodeFile(decoder: Decoder, file: LoadedFile, reading: Reading = {}): Promise<DecodedPicture> {
  const { bytes, name } = file;
  const signature = signatureOfImage(file);
  const { maxPixels } = decoder.settings;
  const { partial, colorSpace = 'srgb' } = reading;
  async function decode(settings: Omit<DecoderSettings, 'maxPixels'>): Promise<Picture> {
    const claim = claimOf(bytes, signature.format);
    if (claim) checkClaim(name, claim, settings.partial ? claim.leastBytes : bytes.length, maxPixels);
    return decoder.platform.decode(file, signature.format, { ...settings, maxPixels }).catch((error: unknown) => {
      if (error instanceof KilnError || signature.reader === 'platform') {
        throw asKilnError(error, 'damaged-file', `${name} is damaged or cut off`);
      }
      throw unreadable(name, signature, error);
    });
  }
  // A page loads the readers of headers only for a file that needs them.
  const isPlain =
    signature.reader === 'platform' && !partial && colorSpace === 'srgb' && !decoder.platform.needsHeader(bytes);
  if (isPlain) return decode(reading);
  return (await import('./decoding-by-header.js')).decodeByHeader(file, signature, { ...reading, maxPixels }, decode);
}
