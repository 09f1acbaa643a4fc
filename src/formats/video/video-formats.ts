import { latin1 } from '../signatures.js';

/** The formats that a video can be written in, beside GIF and WebP. */
export const VIDEO_FORMATS = ['mp4', 'mov', 'webm', 'mkv', 'y4m'] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

/** Takes a format's name or its usual extension, in either case. */
export function videoFormatNamed(name: unknown): VideoFormat | undefined {
  const lower = typeof name === 'string' ? name.toLowerCase() : '';
  return lower === 'm4v' ? 'mp4' : VIDEO_FORMATS.find((format) => format === lower);
}

export function isVideoFormat(format: string | undefined): format is VideoFormat {
  return VIDEO_FORMATS.some((name) => name === format);
}

/** Enough of a file's start to tell its format. */
export const VIDEO_HEAD_BYTES = 64;

// The first match wins: WebM is a kind of Matroska, and old QuickTime files have no ftyp box.
const STARTS: readonly (readonly [VideoFormat, RegExp])[] = [
  ['y4m', /^YUV4MPEG2 /],
  ['webm', /^.E\xdf\xa3.*webm/s],
  ['mkv', /^.E\xdf\xa3/s],
  ['mov', /^.{4}(ftypqt {2}|moov|mdat|wide)/s],
  // Pictures use this container too.
  ['mp4', /^.{4}ftyp(?!(.{4}){0,10}avi[fs]|hei[cxms]|hev[cx]|m[is]f1|crx )/s],
];

export function identifyVideo(head: Uint8Array): VideoFormat | undefined {
  const text = latin1(head.subarray(0, VIDEO_HEAD_BYTES));
  return STARTS.find(([, start]) => start.test(text))?.[0];
}
