// Reads the Huffman-coded blocks of a baseline JPEG scan, to count their symbols or to write them in other codes.
// Tables are numbered 0 to 3: DC and AC for luma, then for chroma. formats/jpeg/huffman.ts makes them.
import { HUFFMAN_LOOKUP_BITS } from '../../../generated/abi.as';

const LOOKUPS = 1 << HUFFMAN_LOOKUP_BITS;
const RUN_OF_16_ZEROS = 0xf0;

/** Takes out, in place, the zero that follows each 0xff in a scan. */
export function unstuffScan(scan: usize, length: i32): void {
  for (let from = scan, to = scan; from < scan + length; to++) {
    const byte = load<u8>(from);
    store<u8>(to, byte);
    from += 1 + <usize>(byte == 0xff);
  }
}

/** `counts` has 256 for each table. A unit is `lumaBlocks` blocks and then the chroma's, `unitBlocks` in all. */
export function countSymbols(
  counts: usize,
  scan: usize,
  lookups: usize,
  blocks: i32,
  lumaBlocks: i32,
  unitBlocks: i32,
): void {
  memory.fill(counts, 0, 4 * 4 * 256);
  inline.always(walkScan(false, 0, counts, scan, lookups, blocks, lumaBlocks, unitBlocks));
}

/** `codes` has each symbol's `code << 8 | length`. `to` gets the new scan's length as a word, and then the scan. */
export function recodeScan(
  to: usize,
  codes: usize,
  scan: usize,
  lookups: usize,
  blocks: i32,
  lumaBlocks: i32,
  unitBlocks: i32,
): void {
  const end = inline.always(walkScan(true, to + 4, codes, scan, lookups, blocks, lumaBlocks, unitBlocks));
  store<u32>(to, end - to - 4);
}

function walkScan(
  writes: bool,
  to: usize,
  bySymbol: usize,
  scan: usize,
  lookups: usize,
  blocks: i32,
  lumaBlocks: i32,
  unitBlocks: i32,
): usize {
  let position: usize = 0;
  let pending: u64 = 0;
  let pendingBits = 0;
  for (let block = 0; block < blocks; block++) {
    const dcTable = block % unitBlocks < lumaBlocks ? 0 : 2;
    for (let coefficient = 0; coefficient < 64; ) {
      const table = dcTable + <i32>(coefficient > 0);
      const bits = bswap<u64>(load<u64>(scan + (position >> 3))) << (position & 7);
      const first = <i32>(bits >> 48);
      const index = first >= 0x10000 - LOOKUPS ? first - (0x10000 - 2 * LOOKUPS) : first >> (16 - HUFFMAN_LOOKUP_BITS);
      const found = <i32>load<u16>(lookups + 2 * (2 * LOOKUPS * table + index));
      const symbol = found & 0xff;
      const codeBits = found >> 8;
      const valueBits = symbol & 15;
      position += codeBits + valueBits;
      const entry = bySymbol + 4 * (256 * table + symbol);
      if (writes) {
        const code = load<u32>(entry);
        const value = ((bits << codeBits) >> 1) >> (63 - valueBits);
        pending = (((pending << (code & 0xff)) | (code >> 8)) << valueBits) | value;
        for (pendingBits += (code & 0xff) + valueBits; pendingBits >= 8; pendingBits -= 8) {
          to = putByte(to, <u32>(pending >> (pendingBits - 8)) & 0xff);
        }
      } else store<u32>(entry, load<u32>(entry) + 1);
      const endsBlock = coefficient > 0 && valueBits == 0 && symbol != RUN_OF_16_ZEROS;
      coefficient = endsBlock ? 64 : coefficient + 1 + (symbol >> 4);
    }
  }
  // The last byte is filled up with ones.
  return pendingBits > 0 ? putByte(to, (((<u32>pending) << (8 - pendingBits)) | (0xff >> pendingBits)) & 0xff) : to;
}

function putByte(to: usize, byte: u32): usize {
  store<u16>(to, byte);
  return to + 1 + <usize>(byte == 0xff);
}
