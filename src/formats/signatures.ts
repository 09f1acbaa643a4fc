// What a file's first bytes say about it.
import type { ClaimedSize } from './file-checks.js';

/** Who reads a format: Kiln, the codecs of every install, those of only some installs, or no one. */
export type Reader = 'kiln' | 'platform' | 'some-platforms' | 'none';

export interface Signature {
  readonly format: string;
  /** What messages call it. */
  readonly title: string;
  readonly reader: Reader;
}

const HEAD_BYTES = 1024;

// The first match wins: AVIF is a kind of HEIF, and Canon's raw files begin as TIFF does.
const SIGNATURES: readonly (readonly [format: string, title: string, reader: Reader, start: RegExp])[] = [
  ['jpeg', 'JPEG', 'platform', /^\xff\xd8\xff/],
  ['png', 'PNG', 'platform', /^\x89PNG/],
  ['webp', 'WebP', 'platform', /^RIFF.{4}WEBP/s],
  ['gif', 'GIF', 'kiln', /^GIF8[79]a/],
  ['avif', 'AVIF', 'platform', /^.{4}ftyp(.{4}){0,10}avi[fs]/s],
  ['heic', 'HEIC', 'some-platforms', /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s],
  ['raw', "a camera's raw file", 'none', /^(II\*\0.{4}CR|.{4}ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|IIU\0)/s],
  ['tiff', 'TIFF', 'platform', /^(II[*+]\0|MM\0[*+])/],
  ['bmp', 'BMP', 'kiln', /^BM.{13}\0\0\0/s],
  ['pbm', 'PBM', 'kiln', /^P[14][\s#]/],
  ['pgm', 'PGM', 'kiln', /^P[25][\s#]/],
  ['ppm', 'PPM', 'kiln', /^P[36][\s#]/],
  ['pam', 'PAM', 'kiln', /^P7\r?\n/],
  ['jxl', 'JPEG XL', 'some-platforms', /^(\xff\n|\0\0\0\fJXL )/],
  ['jp2', 'JPEG 2000', 'some-platforms', /^(\xffO\xffQ|\0\0\0\fjP {2})/],
  ['video', 'a video', 'none', /^(.{4}ftyp|.E\xdf\xa3|YUV4MPEG2 )/s],
  ['avi', 'an AVI video', 'none', /^RIFF.{4}AVI /s],
  [
    'svg',
    'SVG',
    'none',
    /^(\xef\xbb\xbf)?\s*(<svg|(<\?xml|<!--|<!DOCTYPE svg).*<svg)|^(\xff\xfe|\xfe\xff).*<\0s\0v\0g/s,
  ],
  ['pdf', 'PDF', 'none', /^%PDF-/],
  ['psd', 'a Photoshop document', 'none', /^8BPS/],
  ['ico', 'a Windows icon', 'none', /^\0\0\cA\0[^\0]\0/],
  ['exr', 'OpenEXR', 'none', /^v\/1\cA/],
  ['hdr', 'Radiance HDR', 'none', /^#\?(RADIANCE|RGBE)/],
  ['pfm', 'PFM', 'none', /^P[Ff]\s+\d/],
  ['qoi', 'QOI', 'none', /^qoif/],
];

/** The bytes as text, one character each. */
export function latin1(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}

export function dataViewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function identify(bytes: Uint8Array): Signature | undefined {
  const head = latin1(bytes.subarray(0, HEAD_BYTES));
  const found = SIGNATURES.find(([, , , start]) => start.test(head));
  return found && { format: found[0], title: found[1], reader: found[2] };
}

/** Nothing, for a header that is too broken to say, or a format that can store any flat picture in a few bytes. */
export function claimOf(bytes: Uint8Array, format: string): ClaimedSize | undefined {
  if (format === 'png') return pngClaim(dataViewOf(bytes));
  return format === 'jpeg' ? jpegClaim(dataViewOf(bytes)) : undefined;
}

const BEST_DEFLATE_RATIO = 1032;
/** By colour type. */
const PNG_CHANNELS = [1, 0, 3, 1, 2, 0, 4];
const IHDR = 0x49484452;

function pngClaim(file: DataView): ClaimedSize | undefined {
  if (file.byteLength < 26 || file.getUint32(12) !== IHDR) return undefined;
  const [width, height] = [file.getUint32(16), file.getUint32(20)];
  const bitsPerPixel = file.getUint8(24) * (PNG_CHANNELS[file.getUint8(25)] ?? 0);
  return { width, height, leastBytes: (width * height * bitsPerPixel) / 8 / BEST_DEFLATE_RATIO };
}

/** The frame headers of baseline, extended and progressive files, whose Huffman codes spend a bit or more a block. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, 0xc2];
const BLOCK_PIXELS = 64;

function jpegClaim(file: DataView): ClaimedSize | undefined {
  for (let at = 2; at + 9 <= file.byteLength && file.getUint8(at) === 0xff; at += 2 + file.getUint16(at + 2)) {
    if (!HUFFMAN_FRAMES.includes(file.getUint8(at + 1))) continue;
    const [height, width] = [file.getUint16(at + 5), file.getUint16(at + 7)];
    return { width, height, leastBytes: (width * height) / BLOCK_PIXELS / 8 };
  }
  return undefined;
}
