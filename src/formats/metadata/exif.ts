import type { Size } from '../../core/region.js';
import { fromUtf8, hasText, utf8 } from '../bytes.js';
import type { Density } from '../header.js';
import { bytesIn, childOf, type Directory, readTiff, setDensity, shorts, TAG, TYPE } from '../tiff/directory.js';
import { longs, writeTiff } from '../tiff/write.js';

export const EXIF_PREFIX = 'Exif\0\0';

/** What goes into a saved file's EXIF. */
export interface ExifEdit extends Size {
  /** Whether to keep all but the location, and the location. */
  readonly keepsRest: boolean;
  readonly keepsLocation: boolean;
  readonly isSrgb: boolean;
  readonly density?: Density;
  readonly copyright?: string;
  readonly artist?: string;
}

/** What described the old file's pixels, and the blocks that are metadata of other kinds. */
const STALE = [
  ...[
    TAG.subfileType,
    TAG.width,
    TAG.height,
    TAG.bits,
    TAG.compression,
    TAG.photometric,
    TAG.samples,
    TAG.subDirectories,
  ],
  ...[
    TAG.stripOffsets,
    TAG.stripBytes,
    TAG.tileOffsets,
    TAG.tileBytes,
    TAG.xResolution,
    TAG.yResolution,
    TAG.resolutionUnit,
  ],
  ...[TAG.xmp, TAG.iptc, TAG.photoshop, TAG.profile],
];
const [SRGB, UNCALIBRATED] = [1, 0xffff];
/** A JPEG's segment must hold it. */
export const LONGEST_EXIF = 65533 - EXIF_PREFIX.length;

/** Writers differ on whether it belongs. */
export function withoutPrefix(block: Uint8Array): Uint8Array {
  return block.subarray(hasText(block, 0, EXIF_PREFIX) ? EXIF_PREFIX.length : 0);
}

/** The first directory. The second is the thumbnail's. */
export function readExif(block: Uint8Array = new Uint8Array()): { directory: Directory; isLittleEndian: boolean } {
  const { directories, isLittleEndian } = readTiff(block);
  return { directory: directories[0] ?? new Map(), isLittleEndian };
}

/** The camera, and the time on its clock as ISO 8601 has it, with the zone where that is known. */
export function describeShot(block?: Uint8Array): { takenAt?: string; camera?: { make?: string; model?: string } } {
  const { directory } = readExif(block);
  const shot = childOf(directory, TAG.exif);
  const [make, model] = [TAG.make, TAG.model].map((tag) => textIn(directory, tag));
  const times = [textIn(shot, TAG.taken), textIn(shot, TAG.digitized), textIn(directory, TAG.modified)];
  // A camera whose clock was never set writes zeros or spaces.
  const time = times.map((it) => /^(?!0000)(\d{4})\D(\d\d)\D(\d\d)\D(\d\d:\d\d:\d\d)/.exec(it ?? '')).find(Boolean);
  const zone = /^[+-]\d\d:\d\d$/.exec(textIn(shot, TAG.takenZone) ?? '')?.[0] ?? '';
  return {
    ...(time && { takenAt: `${time[1]}-${time[2]}-${time[3]}T${time[4]}${zone}` }),
    ...((make || model) && { camera: { ...(make && { make }), ...(model && { model }) } }),
  };
}

function textIn(directory: Directory, tag: number): string | undefined {
  const bytes = bytesIn(directory, tag);
  return bytes && fromUtf8(bytes).split('\0', 1)[0].trim();
}

/** A new block that is true of the saved picture. It is nothing where there is nothing to say. */
export function editExif(block: Uint8Array | undefined, edit: ExifEdit): Uint8Array | undefined {
  const { directory, isLittleEndian } = readExif(block);
  for (const tag of directory.keys()) {
    if (STALE.includes(tag as never) || !(tag === TAG.gps ? edit.keepsLocation : edit.keepsRest)) directory.delete(tag);
  }
  for (const name of ['copyright', 'artist'] as const) {
    if (edit[name] === '') directory.delete(TAG[name]);
    else if (edit[name]) directory.set(TAG[name], { type: TYPE.ascii, values: utf8(`${edit[name]}\0`) });
  }
  if (edit.artist !== undefined) directory.delete(TAG.windowsAuthor);
  if (edit.density) setDensity(directory, edit.density);
  if (directory.size === 0) return undefined;

  if (directory.has(TAG.orientation)) directory.set(TAG.orientation, shorts(1));
  const shot = childOf(directory, TAG.exif);
  shot.set(TAG.pixelsAcross, longs([edit.width])).set(TAG.pixelsDown, longs([edit.height]));
  shot.set(TAG.colorSpace, shorts(edit.isSrgb ? SRGB : UNCALIBRATED));
  // It may say that the picture is in Adobe RGB.
  shot.delete(TAG.interoperability);
  // A maker's note may hold the place too, in a form of its own.
  if (!edit.keepsLocation) shot.delete(TAG.makerNote);
  const whole = writeTiff([{ directory }], isLittleEndian);
  return whole.length > LONGEST_EXIF && shot.delete(TAG.makerNote) ? writeTiff([{ directory }], isLittleEndian) : whole;
}
