// What sharp is given for a file, and how strictly it is to read it. Its warnings do not tell an odd header from missing
// pixels, so wherever the second draws only a warning, warnings are errors, and the header is put in order beforehand.
import type { SharpOptions } from 'sharp';
import { asStillAvif } from '../../formats/avif/header.js';
import { lengthOf } from '../../formats/bytes.js';
import { withRegularHeader } from '../../formats/jpeg/irregular.js';
import { numberIn, TAG } from '../../formats/tiff/directory.js';
import { blocksOf, pagesOf, plainPage, tiffOf } from '../../formats/tiff/pages.js';

export interface SharpSource {
  readonly bytes: Uint8Array;
  readonly options: SharpOptions;
}

const READING: SharpOptions = { autoOrient: true, limitInputPixels: false, failOn: 'warning' };
/** None, LZW and Deflate, whose decoders report damage as an error. */
const SELF_CHECKING = [1, 5, 8, 32946];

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
  const inPlace = { ...READING, page: file.directories.indexOf(directory) };
  const isSelfChecking = SELF_CHECKING.includes(numberIn(directory, TAG.compression) ?? 1);
  const options: SharpOptions = { ...READING, failOn: isSelfChecking ? 'error' : 'warning' };
  // In place, sharp reads every directory for each page. Blocks that overlap could make a copy of any size.
  const staysPut =
    (isSelfChecking && file.directories.length === 1) || lengthOf(blocksOf(bytes, directory)) > bytes.length;
  return staysPut
    ? { bytes, options: { ...inPlace, failOn: options.failOn } }
    : { bytes: plainPage(bytes, directory, file.isLittleEndian), options };
}
