// Lays a GIF's blocks out. The header comes last, since frames may add colours to the global table as they go.
import { allocateBytes } from '../../../core/memory.js';
import type { Region, Size } from '../../../core/region.js';
import { joinParts, littleEndian } from '../../bytes.js';
import { Spool } from '../../spool.js';

export interface WrittenFrame {
  readonly region: Region;
  readonly delayMs: number;
  /** Its rectangle is cleared once it has been shown. */
  readonly clears: boolean;
  /** 256 colours: the global table, or one of its own. */
  readonly table: Int32Array;
  /** It uses the table's first 2^bits. */
  readonly bits: number;
  readonly transparentIndex?: number;
}

const [KEEP, CLEAR] = [1, 2];
const HAS_TABLE = 0x80;
const EIGHT_BITS_A_CHANNEL = 0x70;
const LONGEST_SUB_BLOCK = 255;
const TRAILER = 0x3b;

const short = (value: number): number[] => littleEndian(value, 2);

/** LZW's codes start one bit wider than this, and GIF allows no less than 2. */
export function codeSizeOf(bits: number): number {
  return Math.max(2, bits);
}

export class GifFile {
  readonly globalTable: Int32Array;
  readonly #size: Size;
  readonly #frames = new Spool();
  #globalBits = 1;

  constructor(size: Size, globalTable: Int32Array) {
    this.#size = size;
    this.globalTable = globalTable;
  }

  add({ region, delayMs, clears, table, bits, transparentIndex }: WrittenFrame, codes: Uint8Array): void {
    const isGlobal = table === this.globalTable;
    if (isGlobal) this.#globalBits = Math.max(this.#globalBits, bits);
    const flags = ((clears ? CLEAR : KEEP) << 2) | Number(transparentIndex !== undefined);
    const control = ['!\xf9\x04', [flags], short(delayMs / 10), [transparentIndex ?? 0, 0]];
    const descriptor = [',', [region.x, region.y, region.width, region.height].flatMap(short)];
    const own = isGlobal ? [[0]] : [[HAS_TABLE | (bits - 1)], bytesOfTable(table, bits)];
    this.#frames.write(joinParts([...control, ...descriptor, ...own, [codeSizeOf(bits)]]));
    this.#frames.write(subBlocksOf(codes));
  }

  finish(repeats: number): Uint8Array<ArrayBuffer> {
    const bits = this.#globalBits;
    const head = joinParts([
      ...['GIF89a', short(this.#size.width), short(this.#size.height)],
      ...[[HAS_TABLE | EIGHT_BITS_A_CHANNEL | (bits - 1), 0, 0], bytesOfTable(this.globalTable, bits)],
      ...(repeats > 0 ? ['!\xff\x0bNETSCAPE2.0\x03\x01', short(Number.isFinite(repeats) ? repeats : 0), [0]] : []),
    ]);
    this.#frames.write(Uint8Array.of(TRAILER));
    const file = allocateBytes(head.length + this.#frames.length);
    file.set(head);
    this.#frames.read(file.subarray(head.length));
    return file as Uint8Array<ArrayBuffer>;
  }
}

function bytesOfTable(table: Int32Array, bits: number): Uint8Array {
  const bytes = new Uint8Array(3 * 2 ** bits);
  for (let i = 0; i < bytes.length; i++) bytes[i] = table[Math.floor(i / 3)] >> (8 * (i % 3));
  return bytes;
}

/** Each starts with its length, and an empty one ends them. */
function subBlocksOf(codes: Uint8Array): Uint8Array {
  const blocks = new Uint8Array(codes.length + Math.ceil(codes.length / LONGEST_SUB_BLOCK) + 1);
  for (let from = 0, to = 0; from < codes.length; from++) {
    if (from % LONGEST_SUB_BLOCK === 0) blocks[to++] = Math.min(LONGEST_SUB_BLOCK, codes.length - from);
    blocks[to++] = codes[from];
  }
  return blocks;
}
