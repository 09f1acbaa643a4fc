// TIFF's directories of tags, which EXIF uses too.
import { CENTIMETRES_PER_INCH, type Density, densityOf } from '../header.js';
import { dataViewOf } from '../signatures.js';

// biome-ignore format: a line for each family
export const TAG = {
  subfileType: 254, width: 256, height: 257, bits: 258, compression: 259, photometric: 262, samples: 277,
  stripOffsets: 273, stripBytes: 279, tileOffsets: 324, tileBytes: 325, extraSamples: 338, sampleFormat: 339, subsampling: 530,
  orientation: 274, xResolution: 282, yResolution: 283, resolutionUnit: 296, pageNumber: 297, subDirectories: 330,
  description: 270, make: 271, model: 272, software: 305, modified: 306, artist: 315, copyright: 33432, windowsAuthor: 40093,
  xmp: 700, iptc: 33723, photoshop: 34377, profile: 34675, exif: 34665, gps: 34853, interoperability: 40965,
  taken: 36867, takenZone: 36881, digitized: 36868, makerNote: 37500, colorSpace: 40961, pixelsAcross: 40962, pixelsDown: 40963,
} as const;

export const TYPE = { byte: 1, ascii: 2, short: 3, long: 4, rational: 5, undefined: 7 } as const;

type Scalar = 'Uint8' | 'Uint16' | 'Uint32' | 'Int16' | 'Int32' | 'Float32' | 'Float64' | 'BigUint64';

/** By a type's number: its scalar, the scalar's bytes, and the scalars in one value. */
export const TYPES: Readonly<Record<number, readonly [Scalar, bytes: number, parts: number]>> = {
  ...Object.fromEntries([1, 2, 6, 7, 129].map((type) => [type, ['Uint8', 1, 1]])),
  3: ['Uint16', 2, 1],
  4: ['Uint32', 4, 1],
  5: ['Uint32', 4, 2],
  8: ['Int16', 2, 1],
  9: ['Int32', 4, 1],
  10: ['Int32', 4, 2],
  11: ['Float32', 4, 1],
  12: ['Float64', 8, 1],
  13: ['Uint32', 4, 1],
  16: ['BigUint64', 8, 1],
  18: ['BigUint64', 8, 1],
};

export interface Field {
  readonly type: number;
  /** A fraction takes two. */
  readonly values: Uint8Array | readonly number[];
  /** Where the values lie, if the field was read from a file. */
  readonly offset?: number;
}

export type Directory = Map<number, Field | Directory>;

export interface TiffFile {
  readonly isLittleEndian: boolean;
  readonly directories: readonly Directory[];
  /** The last one leads to another, which is not there. */
  readonly isCutOff?: boolean;
}

/** For the top directory and for EXIF's, the tags that lead to another. */
const CHILDREN: Readonly<Record<number, readonly number[]>> = {
  0: [TAG.exif, TAG.gps],
  [TAG.exif]: [TAG.interoperability],
};
const BIG_TIFF = 43;

/** Leaves out whatever lies past the file's end, or has no known type. */
export function readTiff(bytes: Uint8Array): TiffFile {
  const view = dataViewOf(bytes);
  const isLittleEndian = bytes[0] === 0x49;
  const read = (scalar: Scalar, at: number): number => Number(view[`get${scalar}`](at, isLittleEndian));
  if (bytes.length < 16) return { isLittleEndian, directories: [] };
  const isBig = read('Uint16', 2) === BIG_TIFF;
  const [word, wordBytes, countBytes] = isBig ? (['BigUint64', 8, 8] as const) : (['Uint32', 4, 2] as const);
  const entryBytes = 4 + 2 * wordBytes;
  // Entries may share their values and directories may overlap, so a small file could otherwise take any time to read.
  let budget = 4 * bytes.length;

  function fieldAt(entry: number): Field | undefined {
    const type = read('Uint16', entry + 2);
    if (!TYPES[type]) return undefined;
    const [scalar, size, parts] = TYPES[type];
    const length = parts * read(word, entry + 4);
    const offset = length * size > wordBytes ? read(word, entry + 4 + wordBytes) : entry + 4 + wordBytes;
    if (offset + length * size > bytes.length) return undefined;
    if (size === 1) return { type, offset, values: bytes.subarray(offset, offset + length) };
    budget -= length * size;
    if (budget < 0) return undefined;
    const values = Array.from({ length }, (_, i) => read(scalar, offset + i * size));
    return { type: scalar === 'BigUint64' ? TYPE.long : type, offset, values };
  }

  function directoryAt(start: number, parent: number): [Directory, next: number] | undefined {
    if (!Number.isInteger(start) || start < 8 || start + countBytes > bytes.length) return undefined;
    const end = start + countBytes + entryBytes * read(isBig ? word : 'Uint16', start);
    budget -= end - start;
    if (end > bytes.length || budget < 0) return undefined;
    const directory: Directory = new Map();
    for (let entry = start + countBytes; entry < end; entry += entryBytes) {
      const [tag, field] = [read('Uint16', entry), fieldAt(entry)];
      const value = field && CHILDREN[parent]?.includes(tag) ? directoryAt(field.values[0], tag)?.[0] : field;
      if (value && !directory.has(tag)) directory.set(tag, value);
    }
    return [directory, end + wordBytes > bytes.length ? 0 : read(word, end)];
  }

  const directories = new Map<number, Directory>();
  let at = read(word, wordBytes);
  while (!directories.has(at)) {
    const found = directoryAt(at, 0);
    if (!found) break;
    directories.set(at, found[0]);
    at = found[1];
  }
  return { isLittleEndian, directories: [...directories.values()], isCutOff: at !== 0 && !directories.has(at) };
}

export function valuesIn(directory: Directory, tag: number): Field['values'] {
  const field = directory.get(tag);
  return !field || field instanceof Map ? [] : field.values;
}

export function numberIn(directory: Directory, tag: number): number | undefined {
  return valuesIn(directory, tag)[0];
}

export function bytesIn(directory: Directory, tag: number): Uint8Array | undefined {
  const values = valuesIn(directory, tag);
  return values instanceof Uint8Array ? values : undefined;
}

export function childOf(directory: Directory, tag: number): Directory {
  const child = directory.get(tag);
  return child instanceof Map ? child : new Map();
}

export function shorts(...values: number[]): Field {
  return { type: TYPE.short, values };
}

const [NO_UNIT, INCH, CENTIMETRE] = [1, 2, 3];
const DENOMINATOR = 1000;

export function densityIn(directory: Directory): Density | undefined {
  const [x, y] = [TAG.xResolution, TAG.yResolution]
    .map((tag) => valuesIn(directory, tag))
    .map((it) => it[0] / (it[1] ?? 1));
  const unit = numberIn(directory, TAG.resolutionUnit) ?? INCH;
  return unit === NO_UNIT ? undefined : densityOf(x, y, unit === CENTIMETRE ? CENTIMETRES_PER_INCH : 1);
}

/** With no density, the tags say only that pixels are square. */
export function setDensity(directory: Directory, density: Density | undefined): void {
  const fraction = (value = 1): Field => ({
    type: TYPE.rational,
    values: [Math.round(value * DENOMINATOR), DENOMINATOR],
  });
  directory.set(TAG.xResolution, fraction(density?.x)).set(TAG.yResolution, fraction(density?.y));
  directory.set(TAG.resolutionUnit, shorts(density ? INCH : NO_UNIT));
}
