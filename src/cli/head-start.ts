// Loading the command takes about as long as decoding a photo, so the two go side by side. This file guesses the input
// from the command line before that is parsed. The guess is used only if it turns out to be the very work that is needed.
import { readFileSync, statSync } from 'node:fs';
import { decodeFile, type LoadedFile, type OpenedFile } from '../api/files/opening.js';
import { ignore } from '../core/async/promises.js';
import { DEFAULT_MAX_PIXELS } from '../core/pixels.js';
import { identify } from '../formats/signatures.js';
import { decode, headerOf } from '../node/codecs/decode.js';

/** A decoding cannot be stopped, so a wrong guess must not be a long one. */
const MOST_BYTES = 2 ** 26;
const MOST_PIXELS = 2 ** 26;
/** With these, the file is decoded otherwise or not at all. */
const OTHER_WORK = /^(--(shrink-on-load|max-|queue|dry-run|resume|json|help)|-h$)/;

export interface HeadStart {
  readonly bytes: Uint8Array;
  /** Gives nothing where it failed. The command then decodes the file itself, and reports why. */
  readonly decoding: Promise<OpenedFile | undefined>;
}

/** Resolves once a codec's thread is at work. */
export async function startAhead([command, name, ...flags]: readonly string[]): Promise<HeadStart | undefined> {
  if (command !== 'apply' || !flags[0]?.startsWith('-') || flags.some((flag) => OTHER_WORK.test(flag)))
    return undefined;
  const stats = name === '-' ? undefined : statSync(name);
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;
  const file: LoadedFile = { bytes: readFileSync(name), name };
  if (!/^(jpeg|png)$/.test(identify(file.bytes)?.format ?? '')) return undefined;
  const { width, height } = await headerOf(file);
  if (width * height > MOST_PIXELS) return undefined;
  const decoding = decodeFile({ platform: { decode }, settings: { maxPixels: DEFAULT_MAX_PIXELS } }, file).catch(
    ignore,
  );
  await new Promise(setImmediate);
  return { bytes: file.bytes, decoding };
}
