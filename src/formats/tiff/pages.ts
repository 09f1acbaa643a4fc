// A TIFF's pages: finding them, taking one out, and joining files into one.
import { type Directory, numberIn, readTiff, shorts, TAG, type TiffFile, valuesIn } from './directory.js';
import { blockTagsOf, longs, type TiffPage, writeTiff } from './write.js';

/** Bits of a directory's subfile type. */
const [REDUCED, ONE_OF_PAGES, MASK] = [1, 2, 4];

/** Those that a decoder needs for the pixels, and the profile. */
// biome-ignore format: a list of numbers
const PIXEL_TAGS = [
  256, 257, 258, 259, 262, 266, 273, 274, 277, 278, 279, 284, 292, 293, 317, 320, 322, 323, 324, 325, 332, 338, 339,
  347, 529, 530, 531, 532, TAG.profile,
];

const files = new WeakMap<Uint8Array, TiffFile>();

/** A file's directories are read once, however many of its pages are asked for. */
export function tiffOf(bytes: Uint8Array): TiffFile {
  const file = files.get(bytes) ?? readTiff(bytes);
  files.set(bytes, file);
  return file;
}

export function isPreview(directory: Directory): boolean {
  return ((numberIn(directory, TAG.subfileType) ?? 0) & (REDUCED | MASK)) !== 0;
}

/** The directories that are no thumbnails or masks or, where all are, the first. */
export function pagesOf({ directories }: TiffFile): Directory[] {
  const pages = directories.filter((it) => !isPreview(it) && it.has(TAG.width));
  return pages.length > 0 ? pages : directories.slice(0, 1);
}

/** Each has a length and lies in the file, and they do not overlap so much that a copy would be larger than that. */
export function hasSoundBlocks({ length: fileBytes }: Uint8Array, directory: Directory): boolean {
  const [offsets, lengths] = blockTagsOf(directory).map((tag) => Array.from(valuesIn(directory, tag)));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return (
    total <= fileBytes && offsets.every((offset, i) => offset > 0 && lengths[i] > 0 && offset + lengths[i] <= fileBytes)
  );
}

function blocksOf(bytes: Uint8Array, directory: Directory): Uint8Array[] {
  const [offsets, lengths] = blockTagsOf(directory).map((tag) => valuesIn(directory, tag));
  return Array.from(offsets, (offset, i) => bytes.subarray(offset, offset + lengths[i]));
}

/** A file of that page alone, and with no tag that a decoder could find fault with in passing. */
export function plainPage(bytes: Uint8Array, page: Directory, isLittleEndian: boolean): Uint8Array {
  const directory = new Map([...page].filter(([tag]) => PIXEL_TAGS.includes(tag)));
  const colors = { 2: 3, 5: 4, 6: 3, 8: 3 }[numberIn(page, TAG.photometric) ?? 0] ?? 1;
  const hasAlpha = numberIn(page, TAG.samples) === colors + 1;
  if (hasAlpha && !page.has(TAG.extraSamples)) directory.set(TAG.extraSamples, shorts(STRAIGHT_ALPHA));
  return writeTiff([{ directory, blocks: blocksOf(bytes, page) }], isLittleEndian);
}

export const STRAIGHT_ALPHA = 2;

/** The only page of a file that an encoder has just written. */
export function onlyPage(bytes: Uint8Array): TiffPage & Pick<TiffFile, 'isLittleEndian'> {
  const { directories, isLittleEndian } = readTiff(bytes);
  return { directory: directories[0], blocks: blocksOf(bytes, directories[0]), isLittleEndian };
}

export function joinPages(files: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const pages = files.map(onlyPage);
  for (const [i, { directory }] of pages.entries()) {
    directory.set(TAG.subfileType, longs([ONE_OF_PAGES])).set(TAG.pageNumber, shorts(i, pages.length));
  }
  return writeTiff(pages, pages[0].isLittleEndian);
}
