import { CPU_DIGIT_BITS, CPU_SORT_PASSES, ELEMENT_U32, ElementType } from '../../../generated/abi.as';
import { elementsOf, keysOf } from '../../../kernel-kit/array/elements.as';

const DIGIT_MASK = (1 << CPU_DIGIT_BITS) - 1;
const TABLE_BYTES = 4 << CPU_DIGIT_BITS;

export function elementsToKeys(words: usize, count: i32, type: ElementType): void {
  if (type == ELEMENT_U32) return;
  for (let at = words; at < words + 4 * count; at += 16) v128.store(at, keysOf(v128.load(at), type));
}

export function keysToElements(words: usize, count: i32, type: ElementType): void {
  if (type == ELEMENT_U32) return;
  for (let at = words; at < words + 4 * count; at += 16) v128.store(at, elementsOf(v128.load(at), type));
}

export function copyBytes(to: usize, from: usize, byteLength: i32): void {
  memory.copy(to, from, byteLength);
}

/** A stable radix sort of at least one key. It overwrites `keys` and `values`, which is 0 where there are none. */
export function sortKeys(toKeys: usize, toValues: usize, keys: usize, values: usize, count: i32, tables: usize): void {
  const bytes = 4 * count;
  memory.fill(tables, 0, CPU_SORT_PASSES * TABLE_BYTES);
  for (let at = keys; at < keys + bytes; at += 4) {
    const key = load<u32>(at);
    advance(counterOf(tables, key, 0));
    advance(counterOf(tables, key, 1));
    advance(counterOf(tables, key, 2));
  }
  let isInResult = false;
  for (let pass = 0; pass < CPU_SORT_PASSES; pass++) {
    // A digit that all keys share changes nothing.
    if (load<i32>(counterOf(tables, load<u32>(keys), pass)) == bytes) continue;
    countsToOffsets(tables + pass * TABLE_BYTES);
    if (isInResult) scatter(keys, values, toKeys, toValues, bytes, tables, pass);
    else scatter(toKeys, toValues, keys, values, bytes, tables, pass);
    isInResult = !isInResult;
  }
  if (isInResult) return;
  memory.copy(toKeys, keys, bytes);
  if (values) memory.copy(toValues, values, bytes);
}

function counterOf(tables: usize, key: u32, pass: i32): usize {
  return tables + pass * TABLE_BYTES + 4 * ((key >> (pass * CPU_DIGIT_BITS)) & DIGIT_MASK);
}

/** Counters are in bytes. This adds one key to a counter, and gives what it held. */
function advance(counter: usize): usize {
  const offset = load<u32>(counter);
  store<u32>(counter, offset + 4);
  return offset;
}

function countsToOffsets(table: usize): void {
  let offset = 0;
  for (let at = table; at < table + TABLE_BYTES; at += 4) {
    const bytes = load<i32>(at);
    store<i32>(at, offset);
    offset += bytes;
  }
}

function scatter(
  toKeys: usize,
  toValues: usize,
  keys: usize,
  values: usize,
  bytes: i32,
  tables: usize,
  pass: i32,
): void {
  for (let from = 0; from < bytes; from += 4) {
    const key = load<u32>(keys + from);
    const to = advance(counterOf(tables, key, pass));
    store<u32>(toKeys + to, key);
    if (values) store<u32>(toValues + to, load<u32>(values + from));
  }
}
