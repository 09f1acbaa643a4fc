// A plain GIF writer, for files that are odd in ways that no encoder would choose.

const word = (value) => [value & 255, value >> 8];
export const ascii = (text) => Array.from(text, (character) => character.charCodeAt(0));

/** The bytes in sub-blocks, and the empty one that closes them. */
export function subBlocks(bytes, size = 255) {
  const blocks = [];
  for (let at = 0; at < bytes.length; at += size) {
    const block = bytes.slice(at, at + size);
    blocks.push(block.length, ...block);
  }
  blocks.push(0);
  return blocks;
}

/** `whenFull` is `clear`, or `carry on` to keep using a full table. */
export function compress(indices, minCodeSize, { opensWithClear = true, ends = true, whenFull = 'clear' } = {}) {
  const clear = 1 << minCodeSize;
  const bytes = [];
  let [bits, bitCount, size, table] = [0, 0, minCodeSize + 1, new Map()];
  const emit = (code) => {
    bits |= code << bitCount;
    for (bitCount += size; bitCount >= 8; bitCount -= 8, bits >>= 8) bytes.push(bits & 255);
  };
  if (opensWithClear) emit(clear);
  let prefix = indices[0];
  for (let i = 1; i <= indices.length; i++) {
    const key = i < indices.length ? prefix * 4096 + indices[i] : -1;
    if (table.has(key)) {
      prefix = table.get(key);
      continue;
    }
    emit(prefix);
    const next = clear + 2 + table.size;
    if (next < 4096) {
      table.set(key, next);
      if (next >= 1 << size) size++;
    } else if (whenFull === 'clear') {
      emit(clear);
      [size, table] = [minCodeSize + 1, new Map()];
    }
    prefix = indices[i];
  }
  if (ends) emit(clear + 1);
  if (bitCount > 0) bytes.push(bits);
  return bytes;
}

/** Its length must be a power of two, from 2 to 256. */
function paletteFlags(palette) {
  return palette ? 0x80 | (Math.log2(palette.length) - 1) : 0;
}

/** The order in which a frame's rows are stored. */
export function storedRows({ height, interlaced }) {
  const pass = (y) => (y % 8 === 0 ? 0 : y % 4 === 0 ? 1 : y % 2 === 0 ? 2 : 3);
  const rows = Array.from({ length: height }, (_, y) => y);
  return interlaced ? rows.sort((a, b) => pass(a) - pass(b)) : rows;
}

/**
 * `indices` are in the order that they are stored in, and may be too few or too many. `before` is bytes to put ahead of
 * the frame, `codes` replaces its compressed data, and `lzw` has the options of `compress`.
 */
export function frameBytes(frame) {
  const { x = 0, y = 0, width, height, indices, palette, transparent, disposal, delayMs, minCodeSize = 8 } = frame;
  const flags = ((disposal ?? 0) << 2) | (transparent === undefined ? 0 : 1);
  const control = [0x21, 0xf9, 4, flags, ...word((delayMs ?? 0) / 10), transparent ?? 0, 0];
  return [
    frame.before ?? [],
    (transparent ?? disposal ?? delayMs) === undefined ? [] : control,
    [0x2c, ...[x, y, width, height].flatMap(word), paletteFlags(palette) | (frame.interlaced ? 0x40 : 0)],
    palette?.flat() ?? [],
    [minCodeSize],
    subBlocks(frame.codes ?? compress(indices, minCodeSize, frame.lzw), frame.blockSize),
  ].flat();
}

/** A frame is a description for `frameBytes`, or its bytes. `end` is what follows the last one. */
export function writeGif({ width, height, palette, repeats = 0, frames, version = '89a', end = [0x3b] }) {
  const count = Number.isFinite(repeats) ? repeats : 0;
  const parts = [
    [...ascii(`GIF${version}`), ...word(width), ...word(height), paletteFlags(palette), 1, 0],
    palette?.flat() ?? [],
    repeats ? [0x21, 0xff, 11, ...ascii('NETSCAPE2.0'), 3, 1, ...word(count), 0] : [],
    ...frames.map((frame) => (frame instanceof Uint8Array ? frame : frameBytes(frame))),
    end,
  ];
  return new Uint8Array(Buffer.concat(parts.map((part) => Uint8Array.from(part))));
}
