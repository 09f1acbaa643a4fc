import { bigEndianAt, fromUtf8, hasText, joinParts } from '../bytes.js';
import type { FileHeader } from '../header.js';
import {
  associationsIn,
  type Box,
  boxesIn,
  contentOf,
  FULL_BOX,
  FULL_RANGE,
  type HeifItem,
  itemsIn,
  locationsIn,
  primaryIdIn,
} from './boxes.js';

/** In the third byte of `av1C`. */
const [DEEP, TWELVE_BITS, MONOCHROME] = [0x40, 0x20, 0x10];
const QUARTER_TURN = 6;

/** It reads HEIC too. */
export function readAvifHeader(file: Uint8Array): FileHeader {
  const top = boxesIn(file);
  const meta = boxesIn(contentOf(top, 'meta')?.subarray(FULL_BOX));
  const items = itemsIn(meta);
  const [own, ofTile] = propertiesOfPicture(meta, items);
  const colors = [...own, ...ofTile].filter(({ type }) => type === 'colr').map(({ content }) => content);
  const points = colors.find((it) => hasText(it, 0, 'nclx'));
  const profile = colors.find((it) => hasText(it, 0, 'prof') || hasText(it, 0, 'rICC'))?.subarray(4);
  const flags = contentOf([...own, ...ofTile], 'av1C')?.[2] ?? 0;
  const exif = dataOf(
    file,
    meta,
    items.find(({ type }) => type === 'Exif'),
  );
  const xmp = dataOf(
    file,
    meta,
    items.find(({ type, description }) => type === 'mime' && description.includes('rdf+xml')),
  );
  const samples = contentOf(top, 'moov', 'trak', 'mdia', 'minf', 'stbl', 'stsz');
  return {
    ...sizeOf(own),
    model: flags & MONOCHROME && profile && hasText(profile, 16, 'GRAY') ? 'gray' : 'rgb',
    bits: flags & DEEP ? (flags & TWELVE_BITS ? 12 : 10) : 8,
    // The picture is turned by a property, and never by its EXIF.
    orientation: (contentOf(own, 'irot')?.[0] ?? 0) % 2 ? QUARTER_TURN : 1,
    frameCount: samples && bigEndianAt(samples, FULL_BOX + 4, 4),
    profile,
    codePoints:
      points && !profile ? { primaries: bigEndianAt(points, 4, 2), transfer: bigEndianAt(points, 6, 2) } : undefined,
    isPremultiplied: Boolean(contentOf(boxesIn(contentOf(meta, 'iref')?.subarray(FULL_BOX)), 'prem')),
    isLimitedGray: Boolean(flags & MONOCHROME && points && !(points[10] & FULL_RANGE)),
    exif: exif?.subarray(4 + bigEndianAt(exif, 0, 4)),
    xmp: xmp && fromUtf8(xmp),
    rarity: samples && own.length === 0 ? 'frames, and no still picture' : undefined,
    extra: items.some(({ type }) => type === 'tmap') ? 'an HDR gain map' : undefined,
  };
}

/** A large picture is a grid, and its tiles have the codec's properties. */
function propertiesOfPicture(meta: readonly Box[], items: readonly HeifItem[]): [own: Box[], ofTile: Box[]] {
  const [all, associations] = [boxesIn(contentOf(meta, 'iprp', 'ipco')), associationsIn(meta)];
  const propertiesOf = (id = -1): Box[] =>
    (associations.get(id) ?? []).flatMap((place) => all[Math.abs(place) - 1] ?? []);
  const primary = primaryIdIn(meta);
  const isGrid = items.some(({ id, type }) => id === primary && type === 'grid');
  const tile = isGrid
    ? items.find(({ id, type }) => /^(av01|hvc1)$/.test(type) && !contentOf(propertiesOf(id), 'auxC'))
    : undefined;
  return [propertiesOf(primary), propertiesOf(tile?.id)];
}

/** After any crop, whose sides are fractions. */
function sizeOf(properties: readonly Box[]): { width: number; height: number } {
  const [whole = new Uint8Array(), crop] = ['ispe', 'clap'].map((type) => contentOf(properties, type));
  const [width, height] = [0, 1].map((axis) =>
    crop
      ? Math.round(bigEndianAt(crop, 8 * axis, 4) / (bigEndianAt(crop, 8 * axis + 4, 4) || 1))
      : bigEndianAt(whole, FULL_BOX + 4 * axis, 4),
  );
  return { width, height };
}

function dataOf(file: Uint8Array, meta: readonly Box[], item?: HeifItem): Uint8Array | undefined {
  const location = item && locationsIn(meta).find(({ id }) => id === item.id);
  const source = location?.isInMeta ? contentOf(meta, 'idat') : file;
  return (
    location &&
    source &&
    joinParts(location.extents.map(([offset, length]) => source.subarray(offset, offset + length)))
  );
}

/** An animated file is also a still of its first frame, which decoders read once its brand says so. */
export function asStillAvif(file: Uint8Array): Uint8Array {
  return hasText(file, 8, 'avif') ? file : joinParts([file.subarray(0, 8), 'avif', file.subarray(12)]);
}
