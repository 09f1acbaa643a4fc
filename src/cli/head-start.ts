// Loading the command takes about as long as decoding a photo, so the two go side by side. This file guesses the input
// from the command line before that is parsed. The guess is used only if it turns out to be the very work that is needed.
import { readFileSync, statSync } from 'node:fs';
import { type DecodedPicture, decodeFile } from '../api/files/decoding.js';
import { ignore } from '../core/async/promises.js';
import { DEFAULT_MAX_PIXELS } from '../core/pixels.js';
import { identify } from '../formats/signatures.js';
import { decode, examine, needsHeader } from '../node/codecs/decode.js';
import type { LoadedFile } from '../runtime/codecs.js';

/** A decoding cannot be stopped, so a wrong guess must not be a long one. */
const MOST_BYTES = 2 ** 26;
const MOST_PIXELS = 2 ** 26;
/** With these, the file is decoded otherwise or not at all. */
const OTHER_WORK = /^(--(shrink-on-load|color-space|partial|strict|max-|queue|dry-run|resume|json|help)|-h$)/;

export interface HeadStart {
  readonly bytes: Uint8Array;
  /** Gives nothing where it failed. The command then decodes the file itself, and reports why. */
  readonly decoding: Promise<DecodedPicture | undefined>;
}

/** Resolves once a codec's thread is at work. */
export async function startAhead([command, name, ...flags]: readonly string[]): Promise<HeadStart | undefined> {
  if (command !== 'apply' || !flags[0]?.startsWith('-') || flags.some((flag) => OTHER_WORK.test(flag)))
    return undefined;
  const stats = name === '-' ? undefined : statSync(name);
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;
  const file: LoadedFile = { bytes: readFileSync(name), name };
  const format = identify(file.bytes)?.format;
  if (format !== 'jpeg' && format !== 'png') return undefined;
  const { width, height } = (await examine(file, format)).found;
  if (width * height > MOST_PIXELS) return undefined;
  const decoding = decodeFile(
    { platform: { decode, needsHeader }, settings: { maxPixels: DEFAULT_MAX_PIXELS } },
    file,
  ).catch(ignore);
  await new Promise(setImmediate);
  return { bytes: file.bytes, decoding };
}
