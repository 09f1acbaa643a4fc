import { asKilnError } from './errors.js';

/** A text file's content, from UTF-8 or from the UTF-16 that Windows tools write, less its byte-order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const mark = (bytes[0] << 8) | bytes[1];
  try {
    return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
  } catch (error) {
    throw asKilnError(error, 'too-large', `${name} is too long to read as text`);
  }
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Unlike `Number`, it gives NaN for empty text, hexadecimal and `Infinity`. */
export function parseDecimal(text: string): number {
  return DECIMAL.test(text) ? Number(text) : Number.NaN;
}
