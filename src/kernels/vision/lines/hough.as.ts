import { SPAN_PIXELS } from '../../../generated/abi.as';
import { SPARE_SPAN } from '../../../kernel-kit/image/span.as';

/** As hough.wgsl, for some angles. `width` is in words. Points vote in batches, an angle at a time. */
export function houghVotes(
  result: usize,
  bins: i32,
  normals: usize,
  angles: i32,
  bits: usize,
  width: i32,
  height: i32,
  shift: u32,
  bias: u32,
): void {
  memory.fill(result, 0, 4 * bins * angles);
  let end = SPARE_SPAN;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < 32 * width; x += 32, bits += 4) {
      for (let word = load<u32>(bits); word != 0; word &= word - 1, end += 8) {
        store<u32>(end, x + ctz(word));
        store<u32>(end, y, 4);
      }
      if (end < SPARE_SPAN + 8 * SPAN_PIXELS) continue;
      vote(result, bins, normals, angles, end, shift, bias);
      end = SPARE_SPAN;
    }
  }
  vote(result, bins, normals, angles, end, shift, bias);
  for (let at = result; at < result + 4 * bins * angles; at += 16) v128.store(at, f32x4.convert_i32x4_s(v128.load(at)));
}

function vote(row: usize, bins: i32, normals: usize, angles: i32, end: usize, shift: u32, bias: u32): void {
  for (let angle = 0; angle < angles; angle++, row += 4 * bins) {
    const cosine = load<u32>(normals + 8 * angle);
    const sine = load<u32>(normals + 8 * angle, 4);
    for (let point = SPARE_SPAN; point < end; point += 8) {
      const counter = row + 4 * ((bias + load<u32>(point) * cosine + load<u32>(point, 4) * sine) >> shift);
      store<u32>(counter, load<u32>(counter) + 1);
    }
  }
}
