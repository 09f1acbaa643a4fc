import { View } from '../../../cpu/tasks/view.as';

export function packBits(result: View, source: View, bit: i32, inverts: bool): void {
  const flip: u32 = inverts ? 0xffffffff : 0;
  const lastCount = source.width - 32 * (result.width - 1);
  for (let y = result.y; y < result.y + result.height; y++) {
    let from = source.at(32 * result.x, y);
    let to = result.at(result.x, y);
    for (let i = 0; i < result.width; i++, from += 32, to += 4) {
      const low = i8x16.bitmask(i16x8.shl(v128.load(from), 7 - bit));
      const high = i8x16.bitmask(i16x8.shl(v128.load(from, 16), 7 - bit));
      store<u32>(to, <u32>(low | (high << 16)) ^ flip);
    }
    store<u32>(to - 4, load<u32>(to - 4) & (<u32>0xffffffff >>> (32 - lastCount)));
  }
}

export function unpackBits(result: View, bits: View, inverts: bool): void {
  const places = i32x4(0x08040201, 0x80402010, 0x08040201, 0x80402010);
  const wanted = inverts ? i8x16.splat(0) : places;
  for (let y = result.y; y < result.y + result.height; y++) {
    const from = bits.at(bits.x, y);
    const to = result.at(result.x, y);
    for (let i = 0, x = result.x & 31; i < result.width; i += 16, x += 16) {
      const sixteen = i32x4.splat(load<u32>(from + (x >> 3)) >>> (x & 7));
      const spread = v128.shuffle<u8>(sixteen, sixteen, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
      v128.store(to + i, i8x16.eq(v128.and(spread, places), wanted));
    }
  }
}
