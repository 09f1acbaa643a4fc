import { KilnError } from '../../core/errors.js';
import { damagedFile } from '../file-checks.js';
import { dataViewOf } from '../signatures.js';

export const FILE_HEADER_BYTES = 14;
/** The lengths of the second header, which tell its versions apart. */
export const INFO_BYTES = { core: 12, v1: 40, v3: 56, v4: 108, v5: 124 } as const;
export const COMPRESSION = { none: 0, rle8: 1, rle4: 2, masks: 3, alphaMasks: 6 } as const;
/** Where the fields lie in the file, in every version but the core one. */
export const FIELD = {
  fileBytes: 2,
  pixelsAt: 10,
  infoBytes: 14,
  width: 18,
  height: 22,
  planes: 26,
  bits: 28,
  compression: 30,
  pixelBytes: 34,
  density: 38,
  colors: 46,
  masks: 54,
  colorSpace: 70,
  profileAt: 126,
} as const;
const CORE_FIELD = { width: 18, height: 20, bits: 24 } as const;

/** Red, green, blue and alpha. */
export const BGRA_MASKS = [0xff0000, 0xff00, 0xff, 0xff000000] as const;
const FIVE_BIT_MASKS = [0x7c00, 0x3e0, 0x1f] as const;

/** The bits a pixel may have, by compression. */
const DEPTHS: Readonly<Record<number, readonly number[]>> = {
  [COMPRESSION.none]: [1, 2, 4, 8, 16, 24, 32],
  [COMPRESSION.rle8]: [8],
  [COMPRESSION.rle4]: [4],
  [COMPRESSION.masks]: [16, 32],
  [COMPRESSION.alphaMasks]: [16, 32],
};

export interface Header {
  readonly width: number;
  readonly height: number;
  readonly topDown: boolean;
  readonly bits: number;
  readonly hasRuns: boolean;
  /** For more than 8 bits: which of them hold red, green, blue and, if there is any, alpha. */
  readonly masks: readonly number[];
  /** For up to 8 bits: 256 colours as RGBA. Those that the file lacks are black. */
  readonly palette: Uint8Array;
  readonly pixels: Uint8Array;
}

/** Rows are padded to whole words. */
export function rowBytesOf(width: number, bits: number): number {
  return 4 * Math.ceil((width * bits) / 32);
}

export function readHeader(bytes: Uint8Array, name: string): Header {
  const file = dataViewOf(bytes);
  const pixelsAt = file.getUint32(FIELD.pixelsAt, true);
  const infoBytes = file.getUint32(FIELD.infoBytes, true);
  const infoEnd = FILE_HEADER_BYTES + infoBytes;
  if (pixelsAt < infoEnd || pixelsAt > bytes.length) {
    throw damagedFile(name, `expected pixels from between byte ${infoEnd} and ${bytes.length}, got ${pixelsAt}`);
  }
  // OS/2 cuts the header short where the rest would be zeros.
  const field = (at: number, end = infoEnd): number => (at + 4 <= end ? file.getUint32(at, true) : 0);
  const isCore = infoBytes === INFO_BYTES.core;
  const width = isCore ? file.getUint16(CORE_FIELD.width, true) : field(FIELD.width) | 0;
  const height = isCore ? file.getUint16(CORE_FIELD.height, true) : field(FIELD.height) | 0;
  const bits = isCore ? file.getUint16(CORE_FIELD.bits, true) : field(FIELD.planes) >>> 16;
  const compression = field(FIELD.compression);
  if (!DEPTHS[compression]?.includes(bits)) {
    const expected = 'plain, masked or run-length BMP pixels of 1 to 32 bits';
    throw new KilnError('unsupported-format', `${name}: expected ${expected}, got method ${compression} with ${bits}`);
  }

  let masks: readonly number[] = bits === 16 ? FIVE_BIT_MASKS : BGRA_MASKS.slice(0, 3);
  if (compression >= COMPRESSION.masks) {
    // The first version has its masks after the header, at the place where later ones have them inside it.
    const length = compression === COMPRESSION.alphaMasks || infoBytes >= INFO_BYTES.v3 ? 4 : 3;
    masks = Array.from({ length }, (_, i) => field(FIELD.masks + 4 * i, pixelsAt));
    if (!masks.slice(0, 3).some(Boolean)) throw damagedFile(name, 'expected masks for the colours, got none');
  }
  const entryBytes = isCore ? 3 : 4;
  const entries = bytes.subarray(infoEnd, pixelsAt).subarray(0, entryBytes * (field(FIELD.colors) || 256));
  if (bits <= 8 && entries.length < entryBytes) throw damagedFile(name, 'expected a palette, got none');
  return {
    width,
    height: Math.abs(height),
    topDown: height < 0,
    bits,
    hasRuns: compression === COMPRESSION.rle8 || compression === COMPRESSION.rle4,
    masks,
    palette: paletteOf(entries, entryBytes),
    pixels: bytes.subarray(pixelsAt),
  };
}

function paletteOf(entries: Uint8Array, entryBytes: number): Uint8Array {
  const palette = new Uint8Array(4 * 256);
  for (let index = 0; index < 256; index++) {
    const [blue = 0, green = 0, red = 0] = entries.subarray(index * entryBytes, index * entryBytes + 3);
    palette.set([red, green, blue, 255], 4 * index);
  }
  return palette;
}
