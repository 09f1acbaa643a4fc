import type { ColorSpace } from '../../core/color-spaces.js';
import { colorsOf } from '../../formats/color/file-colors.js';
import { damagedFile } from '../../formats/file-checks.js';
import { describeShot } from '../../formats/metadata/exif.js';
import { readHeader } from '../../formats/read-header.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import { signatureOfImage, unreadable } from './decoding.js';

/** What a file says of itself. What it does not say is left out. */
export interface FileInfo {
  /** Such as `jpeg`. The content decides it, never the name. */
  format: string;
  /** Once the picture is upright. */
  width: number;
  height: number;
  /** Its frames or pages. */
  frameCount: number;
  /** The one that `colorSpace: 'keep'` opens it in. */
  colorSpace: ColorSpace;
  /** Pixels to the inch. */
  density?: { x: number; y: number };
  /** By the camera's clock, such as `2024-05-01T09:30:00`. It ends in the zone, such as `+02:00`, where that is known. */
  takenAt?: string;
  camera?: { make?: string; model?: string };
}

export async function infoOf(file: LoadedFile): Promise<FileInfo> {
  const signature = signatureOfImage(file);
  const header = await readHeader(file.bytes, signature.format, file.name);
  const { width, height, frameCount, density, exif } = header;
  if (!(width > 0 && height > 0)) {
    throw signature.reader === 'some-platforms'
      ? unreadable(file.name, signature)
      : damagedFile(file.name, 'its header gives no size');
  }
  const { colorSpace } = colorsOf(header);
  return {
    format: signature.format,
    width,
    height,
    frameCount: frameCount || 1,
    colorSpace,
    ...(density && { density }),
    ...describeShot(exif),
  };
}
