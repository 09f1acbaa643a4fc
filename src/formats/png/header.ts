import { bigEndian, bigEndianAt, fromUtf8, hasText, joinParts, textAt, utf8 } from '../bytes.js';
import { densityOf, type FileHeader, INCHES_PER_METRE, type Tags } from '../header.js';
import { withoutPrefix } from '../metadata/exif.js';
import { deflate, inflate } from './zlib-streams.js';

export type PngChunk = readonly [type: string, content: Uint8Array];

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
export const COLOR_TYPE = { gray: 0, rgb: 2, palette: 3, grayAlpha: 4, rgba: 6 } as const;

const XMP_KEY = 'XML:com.adobe.xmp\0';
const METRES = 1;

export async function readPngHeader(file: Uint8Array): Promise<FileHeader> {
  /** The first of each type, in the file's order. */
  const chunks = new Map<string, Uint8Array>();
  for (let at = PNG_SIGNATURE.length; at + 8 <= file.length && !chunks.has('IEND'); ) {
    const [type, end] = [textAt(file, at + 4, 4), at + 8 + bigEndianAt(file, at, 4)];
    const isOtherText = /^(iT|tE|zT)Xt$/.test(type) && !hasText(file, at + 8, XMP_KEY);
    if (!chunks.has(type) && !isOtherText) chunks.set(type, file.subarray(at + 8, end));
    at = end + 4;
  }
  const [head = new Uint8Array(), profile, points, exif, sizes, animation] = [
    'IHDR',
    'iCCP',
    'cICP',
    'eXIf',
    'pHYs',
    'acTL',
  ].map((type) => chunks.get(type));
  const frameCount = animation && bigEndianAt(animation, 0, 4);
  const order = [...chunks.keys()];
  return {
    ...{ width: bigEndianAt(head, 0, 4), height: bigEndianAt(head, 4, 4), bits: head[8] ?? 8 },
    model: head[9] & COLOR_TYPE.rgb ? 'rgb' : 'gray',
    // Decoders do not turn a picture by EXIF that follows it.
    orientation: order.indexOf('eXIf') > order.indexOf('IDAT') ? 1 : undefined,
    frameCount,
    // A still that comes before the first frame is no part of the animation.
    extra: frameCount === 1 && order.indexOf('fcTL') > order.indexOf('IDAT') ? 'an animation of one frame' : undefined,
    profile: profile && (await inflate(profile.subarray(profile.indexOf(0) + 2))),
    codePoints: points && { primaries: points[0], transfer: points[1] },
    exif: exif && withoutPrefix(exif),
    xmp: await xmpIn(chunks),
    density:
      sizes?.[8] === METRES
        ? densityOf(bigEndianAt(sizes, 0, 4), bigEndianAt(sizes, 4, 4), 1 / INCHES_PER_METRE)
        : undefined,
  };
}

async function xmpIn(chunks: ReadonlyMap<string, Uint8Array>): Promise<string | undefined> {
  const [international, plain, compressed] = ['iTXt', 'tEXt', 'zTXt'].map((it) =>
    chunks.get(it)?.subarray(XMP_KEY.length),
  );
  if (!international) return plain ? fromUtf8(plain) : compressed && fromUtf8(await inflate(compressed.subarray(1)));
  // After two flags come a language and a translated key, which each end in a zero.
  const text = international.subarray(international.indexOf(0, international.indexOf(0, 2) + 1) + 1);
  return fromUtf8(international[0] ? await inflate(text) : text);
}

export function headChunk(
  width: number,
  height: number,
  bits: number,
  colorType: number,
  isInterlaced = false,
): PngChunk {
  return [
    'IHDR',
    joinParts([bigEndian(width, 4), bigEndian(height, 4), [bits, colorType, 0, 0, Number(isInterlaced)]]),
  ];
}

/** They follow the head, and come before any palette. */
export async function tagChunks({ codePoints, profile, density, exif, xmp }: Tags): Promise<PngChunk[]> {
  const perMetre = (perInch: number): number[] => bigEndian(Math.round(perInch * INCHES_PER_METRE), 4);
  const contents = {
    // The last two say that the values are RGB, in the full range.
    cICP: codePoints && [[codePoints.primaries, codePoints.transfer, 0, 1]],
    iCCP: profile && ['ICC profile\0\0', await deflate(profile)],
    pHYs: density && [perMetre(density.x), perMetre(density.y), [METRES]],
    eXIf: exif && [exif],
    iTXt: xmp ? [XMP_KEY, [0, 0, 0, 0], utf8(xmp)] : undefined,
  };
  return Object.entries(contents).flatMap(([type, parts]): PngChunk[] => (parts ? [[type, joinParts(parts)]] : []));
}
