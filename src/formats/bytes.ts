// Reading and writing the fields of files. A read past the end gives zeros, so that a cut-off file needs no checks.
import { allocateBytes } from '../core/memory.js';
import { latin1 } from './signatures.js';

/** Bytes, a list of them, or text of one byte a character. */
export type FilePart = Uint8Array | readonly number[] | string;

export function textAt(bytes: Uint8Array, offset: number, length: number): string {
  return latin1(bytes.subarray(offset, offset + length));
}

export function hasText(bytes: Uint8Array, offset: number, text: string): boolean {
  return textAt(bytes, offset, text.length) === text;
}

export function littleEndianAt(bytes: Uint8Array, offset: number, length: number): number {
  let value = 0;
  for (let i = length - 1; i >= 0; i--) value = 256 * value + (bytes[offset + i] ?? 0);
  return value;
}

export function bigEndianAt(bytes: Uint8Array, offset: number, length: number): number {
  let value = 0;
  for (let i = 0; i < length; i++) value = 256 * value + (bytes[offset + i] ?? 0);
  return value;
}

/** A negative value is written in two's complement. */
export function littleEndian(value: number, length: number): number[] {
  return Array.from({ length }, (_, i) => Math.floor(value / 256 ** i) & 255);
}

export function bigEndian(value: number, length: number): number[] {
  return littleEndian(value, length).reverse();
}

export function lengthOf(parts: readonly FilePart[]): number {
  return parts.reduce((total, { length }) => total + length, 0);
}

export function joinParts(parts: readonly FilePart[]): Uint8Array<ArrayBuffer> {
  const joined = allocateBytes(lengthOf(parts));
  let at = 0;
  for (const part of parts) {
    joined.set(typeof part === 'string' ? Array.from(part, (it) => it.charCodeAt(0)) : part, at);
    at += part.length;
  }
  return joined as Uint8Array<ArrayBuffer>;
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
