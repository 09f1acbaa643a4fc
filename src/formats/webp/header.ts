import { type FilePart, fromUtf8, joinParts, lengthOf, littleEndian, littleEndianAt, textAt, utf8 } from '../bytes.js';
import type { FileHeader, Tags } from '../header.js';
import { withoutPrefix } from '../metadata/exif.js';

type WebpChunk = readonly [type: string, content: Uint8Array];

/** In the first byte of the VP8X chunk. */
export const FLAG = { animation: 0x02, xmp: 0x04, exif: 0x08, alpha: 0x10, profile: 0x20 } as const;
const TAG_TYPES = ['VP8X', 'ICCP', 'EXIF', 'XMP '];

export function chunksOf(file: Uint8Array): WebpChunk[] {
  const chunks: WebpChunk[] = [];
  for (let at = 12; at + 8 <= Math.min(file.length, 8 + littleEndianAt(file, 4, 4)); ) {
    const length = littleEndianAt(file, at + 4, 4);
    chunks.push([textAt(file, at, 4), file.subarray(at + 8, at + 8 + length)]);
    at += 8 + length + (length % 2);
  }
  return chunks;
}

/** From the first chunk, which is the features, a lossless picture or a lossy one. */
function canvasOf([type, content]: WebpChunk = ['', new Uint8Array()]): {
  width: number;
  height: number;
  flags: number;
} {
  const at = (offset: number, length: number): number => littleEndianAt(content, offset, length);
  if (type === 'VP8X') return { width: at(4, 3) + 1, height: at(7, 3) + 1, flags: content[0] };
  if (type !== 'VP8L') return { width: at(6, 2) & 0x3fff, height: at(8, 2) & 0x3fff, flags: 0 };
  const fields = at(1, 4);
  return {
    width: (fields & 0x3fff) + 1,
    height: ((fields >> 14) & 0x3fff) + 1,
    flags: (fields >> 28) & 1 ? FLAG.alpha : 0,
  };
}

export function readWebpHeader(file: Uint8Array): FileHeader {
  const chunks = chunksOf(file);
  const { width, height } = canvasOf(chunks[0]);
  const [, profile, exif, xmp] = TAG_TYPES.map((wanted) => chunks.find(([type]) => type === wanted)?.[1]);
  const frameCount = chunks.filter(([type]) => type === 'ANMF').length || 1;
  return {
    width,
    height,
    model: 'rgb',
    bits: 8,
    frameCount,
    profile,
    exif: exif && withoutPrefix(exif),
    xmp: xmp && fromUtf8(xmp),
  };
}

/** Replaces the encoder's own tags. */
export function tagWebp(file: Uint8Array, { profile, exif, xmp }: Tags): Uint8Array<ArrayBuffer> {
  const old = chunksOf(file);
  const { width, height, flags } = canvasOf(old[0]);
  const added = (profile ? FLAG.profile : 0) | (exif ? FLAG.exif : 0) | (xmp ? FLAG.xmp : 0);
  const chunk = (type: string, content?: Uint8Array): FilePart[] =>
    content ? [type, littleEndian(content.length, 4), content, content.length % 2 ? [0] : []] : [];
  const features = [
    [(flags & (FLAG.alpha | FLAG.animation)) | added, 0, 0, 0],
    littleEndian(width - 1, 3),
    littleEndian(height - 1, 3),
  ];
  const body = [
    'WEBP',
    ...chunk('VP8X', joinParts(features)),
    ...chunk('ICCP', profile),
    ...old.flatMap(([type, content]) => (TAG_TYPES.includes(type) ? [] : chunk(type, content))),
    ...chunk('EXIF', exif),
    ...chunk('XMP ', xmp ? utf8(xmp) : undefined),
  ];
  return joinParts(['RIFF', littleEndian(lengthOf(body), 4), ...body]);
}
