// JPEG's Huffman tables: reading and writing them, and fitting one to a picture.
import { HUFFMAN_LOOKUP_BITS } from '../../core/abi.js';
import { codeLengths } from '../code-lengths.js';

const LONGEST_CODE = 16;
const LOOKUPS = 2 ** HUFFMAN_LOOKUP_BITS;

/** Symbols with the lengths of their codes, shortest first. The codes follow from that order. */
export type HuffmanTable = readonly { readonly symbol: number; readonly length: number }[];

/** From a DHT segment's body, which holds one table. Its number is 2 × its destination, and 1 more for AC. */
export function readTable(body: Uint8Array): [number: number, table: HuffmanTable] {
  const lengths = Array.from(body.subarray(1, 1 + LONGEST_CODE)).flatMap((count, i) =>
    Array<number>(count).fill(i + 1),
  );
  return [
    2 * (body[0] & 15) + (body[0] >> 4),
    lengths.map((length, i) => ({ symbol: body[1 + LONGEST_CODE + i], length })),
  ];
}

export function writeTable(number: number, table: HuffmanTable): Uint8Array {
  const counts = new Uint8Array(LONGEST_CODE);
  for (const { length } of table) counts[length - 1]++;
  return Uint8Array.of(((number & 1) << 4) | (number >> 1), ...counts, ...table.map(({ symbol }) => symbol));
}

/** Each entry with its code, as the first bits of 16. */
function* withCodes(table: HuffmanTable): Iterable<HuffmanTable[number] & { first: number }> {
  let first = 0;
  for (const entry of table) {
    yield { ...entry, first };
    first += 2 ** (LONGEST_CODE - entry.length);
  }
}

/** For each table, `length << 8 | symbol` by a code's first bits and then by its last, which suits JPEG's standard tables. */
export function lookupsOf(tables: readonly HuffmanTable[]): Uint16Array {
  const lookups = new Uint16Array(2 * LOOKUPS * tables.length);
  const indexOf = (bits: number): number =>
    bits >= 2 ** LONGEST_CODE - LOOKUPS
      ? bits - 2 ** LONGEST_CODE + 2 * LOOKUPS
      : bits >> (LONGEST_CODE - HUFFMAN_LOOKUP_BITS);
  for (const [number, table] of tables.entries()) {
    const own = lookups.subarray(2 * LOOKUPS * number);
    for (const { symbol, length, first } of withCodes(table)) {
      own.fill((length << 8) | symbol, indexOf(first), indexOf(first + 2 ** (LONGEST_CODE - length) - 1) + 1);
    }
  }
  return lookups;
}

/** For each table, `code << 8 | length` by symbol. */
export function codesOf(tables: readonly HuffmanTable[]): Uint32Array {
  const codes = new Uint32Array(256 * tables.length);
  for (const [number, table] of tables.entries()) {
    for (const { symbol, length, first } of withCodes(table)) {
      codes[256 * number + symbol] = ((first >> (LONGEST_CODE - length)) << 8) | length;
    }
  }
  return codes;
}

/** The table that codes symbols of these counts in the fewest bits. */
export function bestTable(counts: ArrayLike<number>): HuffmanTable {
  const symbols = Array.from(counts, (_, symbol) => symbol).filter((symbol) => counts[symbol] > 0);
  symbols.sort((a, b) => counts[b] - counts[a]);
  // Lightest first. No code may be all ones, so that one goes to a symbol that never comes.
  const leaves = Float64Array.of(...symbols.map((symbol) => counts[symbol]), 0).reverse();
  const lengths = codeLengths(leaves, LONGEST_CODE);
  return symbols.map((symbol, i) => ({ symbol, length: lengths[symbols.length - i] }));
}
