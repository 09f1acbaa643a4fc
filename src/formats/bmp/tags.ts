import { hasText, littleEndian, littleEndianAt } from '../bytes.js';
import { densityOf, INCHES_PER_METRE, type Tags } from '../header.js';
import { FIELD, FILE_HEADER_BYTES, INFO_BYTES } from './header.js';

export function readBmpTags(file: Uint8Array): Tags {
  const field = (at: number): number => littleEndianAt(file, at, 4);
  const infoBytes = field(FIELD.infoBytes);
  if (infoBytes < INFO_BYTES.v1) return {};
  const start = FILE_HEADER_BYTES + field(FIELD.profileAt);
  const isEmbedded = infoBytes >= INFO_BYTES.v5 && hasText(file, FIELD.colorSpace, 'DEBM');
  return {
    density: densityOf(field(FIELD.density), field(FIELD.density + 4), 1 / INCHES_PER_METRE),
    profile: isEmbedded ? file.subarray(start, start + field(FIELD.profileAt + 4)) : undefined,
  };
}

/** In place. */
export function tagBmp(file: Uint8Array<ArrayBuffer>, { density }: Tags): Uint8Array<ArrayBuffer> {
  if (density)
    file.set(
      [density.x, density.y].flatMap((it) => littleEndian(Math.round(it * INCHES_PER_METRE), 4)),
      FIELD.density,
    );
  return file;
}
