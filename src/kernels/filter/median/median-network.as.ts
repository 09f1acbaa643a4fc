import { View } from '../../../cpu/tasks/view.as';
import { U8, U16, U32, WIRE_BYTES } from '../../../generated/abi.as';
import { greater, lesser } from '../rank/order.as';

/** Runs a `NetworkProgram` whose lines are rows, and which makes `rows` rows of medians. */
export function medianByNetwork(
  result: View,
  source: View,
  side: i32,
  rows: i32,
  comparators: usize,
  count: i32,
  medians: usize,
  slots: usize,
): void {
  const pixel = source.pixelBytes;
  const bytes = result.width * pixel;
  for (let top = 0; top < result.height; top += rows) {
    for (let left = 0; left < bytes; left += WIRE_BYTES) {
      for (let line = 0, to = slots; line < side + rows - 1; line++) {
        let from = source.data + min(top + line, source.height - 1) * source.pitch + left;
        for (let i = 0; i < side; i++, from += pixel, to += WIRE_BYTES) copySlot(to, from);
      }
      if (source.format == U8) compareAll<u8>(slots, comparators, count);
      else if (source.format == U16) compareAll<u16>(slots, comparators, count);
      else if (source.format == U32) compareAll<u32>(slots, comparators, count);
      else compareAll<f32>(slots, comparators, count);
      for (let y = 0; y < min(rows, result.height - top); y++) {
        const from = slots + load<i32>(medians + 4 * y) * WIRE_BYTES;
        const to = result.data + (top + y) * result.pitch + left;
        for (let at = 0; at < min(WIRE_BYTES, bytes - left); at += 16) v128.store(to + at, v128.load(from + at));
      }
    }
  }
}

function copySlot(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

function compareAll<T>(slots: usize, comparators: usize, count: i32): void {
  for (let at = comparators; at < comparators + 16 * count; at += 16) {
    const a = slots + load<i32>(at) * WIRE_BYTES;
    const b = slots + load<i32>(at, 4) * WIRE_BYTES;
    const low = slots + load<i32>(at, 8) * WIRE_BYTES;
    const high = slots + load<i32>(at, 12) * WIRE_BYTES;
    const a0 = v128.load(a);
    const a1 = v128.load(a, 16);
    const a2 = v128.load(a, 32);
    const a3 = v128.load(a, 48);
    const b0 = v128.load(b);
    const b1 = v128.load(b, 16);
    const b2 = v128.load(b, 32);
    const b3 = v128.load(b, 48);
    v128.store(low, lesser<T>(a0, b0));
    v128.store(low, lesser<T>(a1, b1), 16);
    v128.store(low, lesser<T>(a2, b2), 32);
    v128.store(low, lesser<T>(a3, b3), 48);
    v128.store(high, greater<T>(a0, b0));
    v128.store(high, greater<T>(a1, b1), 16);
    v128.store(high, greater<T>(a2, b2), 32);
    v128.store(high, greater<T>(a3, b3), 48);
  }
}
