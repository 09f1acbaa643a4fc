import { throwIfAborted } from '../../core/async/abort.js';
import { KilnError } from '../../core/errors.js';
import { LruCache } from '../../core/lru-cache.js';
import { checkPixelCount } from '../../core/pixels.js';
import { areaOf } from '../../core/region.js';
import type { FileHeader } from '../../formats/header.js';
import { readHeader } from '../../formats/read-header.js';
import { pagesOf, tiffOf } from '../../formats/tiff/pages.js';
import type { ImageNode } from '../../graph/nodes.js';
import type { LoadedFile, Warn } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import { decodeFile, type Reading } from '../files/decoding.js';
import { warningsOfLackingPages } from '../files/decoding-by-header.js';
import { nodeOfFile } from '../files/opening.js';
import type { FrameSequence } from './frame-sequence.js';

/** The one in use, and the one that is decoded ahead. */
const MOST_DECODED = 2;

export function countPages(tiff: Uint8Array): number {
  return pagesOf(tiffOf(tiff)).length;
}

/** A TIFF's pages, each decoded when it is asked for. */
export async function sequenceOfPages(
  session: Session,
  file: LoadedFile,
  { maxTotalPixels, ...reading }: Reading & { maxTotalPixels: number },
  warn: Warn,
): Promise<Omit<FrameSequence, 'warnings'>> {
  const count = countPages(file.bytes);
  const nameOf = (page: number): string => `page ${page} of ${file.name}`;
  const headers: FileHeader[] = [];
  for (let page = 0; page < count; page++) {
    headers.push(await readHeader(file.bytes, 'tiff', file.name, page));
    checkPixelCount(nameOf(page), headers[page].width, headers[page].height, session.settings.maxPixels);
  }
  for (const warning of warningsOfLackingPages(file.name, headers[0], reading.partial)) warn(warning);
  const total = headers.reduce((sum, header) => sum + areaOf(header), 0);
  if (total > maxTotalPixels) {
    const limit = `the limit of ${maxTotalPixels}, which the maxTotalPixels option raises`;
    throw new KilnError('too-large', `${file.name}: ${count} pages with ${total} pixels in all are over ${limit}`);
  }

  async function decode(page: number): Promise<ImageNode> {
    const picture = await decodeFile(session, { bytes: file.bytes, name: nameOf(page) }, { ...reading, page });
    for (const warning of picture.warnings ?? []) warn(warning);
    return nodeOfFile(picture, reading.colorSpace);
  }
  const decoded = new LruCache<number, Promise<ImageNode>>(MOST_DECODED);
  async function nodeAt(page: number, signal?: AbortSignal): Promise<ImageNode> {
    throwIfAborted(signal);
    return decoded.getOrCreate(page, () => decode(page));
  }
  return {
    delaysMs: headers.map(() => 0),
    metadata: headers,
    repeats: 0,
    arePages: true,
    size: (page = 0) => headers[page],
    nodeAt,
    prepare: nodeAt,
  };
}
