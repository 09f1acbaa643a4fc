// What sharp is given for a file, and how strictly it is to read it. Its warnings do not tell an odd header from missing
// pixels, so wherever the second draws only a warning, warnings are errors, and the header is put in order beforehand.
import type { SharpOptions } from 'sharp';
import { asStillAvif } from '../../formats/avif/header.js';
import { withRegularHeader } from '../../formats/jpeg/irregular.js';
import { numberIn, TAG } from '../../formats/tiff/directory.js';
import { hasSoundBlocks, pagesOf, plainPage, tiffOf } from '../../formats/tiff/pages.js';

export interface SharpSource {
  readonly bytes: Uint8Array;
  readonly options: SharpOptions;
}

const READING: SharpOptions = { autoOrient: true, limitInputPixels: false, failOn: 'warning' };
const NONE = 1;
/** None, LZW and Deflate, whose decoders report damage as an error. */
const SELF_CHECKING = [NONE, 5, 8, 32946];

export function sourceOf(bytes: Uint8Array, format: string, page = 0): SharpSource {
  if (format === 'tiff') return sourceOfPage(bytes, page);
  return {
    bytes: format === 'jpeg' ? withRegularHeader(bytes) : format === 'avif' ? asStillAvif(bytes) : bytes,
    options: READING,
  };
}

function sourceOfPage(bytes: Uint8Array, page: number): SharpSource {
  const file = tiffOf(bytes);
  const directory = pagesOf(file)[page];
  if (!directory) return { bytes, options: READING };
  const compression = numberIn(directory, TAG.compression) ?? NONE;
  const isSelfChecking = SELF_CHECKING.includes(compression);
  const options: SharpOptions = { ...READING, failOn: isSelfChecking ? 'error' : 'warning' };
  // For a page in its file, sharp reads every directory. But libtiff makes up for wrong lengths of plain strips by
  // reading on, which in a copy would be junk.
  const isWorthCopying = file.isCutOff || (compression !== NONE && (!isSelfChecking || file.directories.length > 1));
  if (isWorthCopying && hasSoundBlocks(bytes, directory))
    return { bytes: plainPage(bytes, directory, file.isLittleEndian), options };
  return { bytes, options: { ...options, page: file.directories.indexOf(directory) } };
}
