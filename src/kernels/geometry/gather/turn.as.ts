// Flips and quarter turns of pixels of 4 bytes, four at a time. The source's view is just the pixels that the result shows.

import { View } from '../../../cpu/tasks/view.as';
import { transpose } from '../../../kernel-kit/math/vectors.as';

/** The source rows that are read side by side, whose cache lines then serve the next result rows. */
const BLOCK = 32;

export function mirrorWords(result: View, source: View, downStep: i32): void {
  for (let y = 0; y < result.height; y++) {
    const start = result.data + y * result.pitch;
    const end = start + 4 * result.width;
    let from = source.data + place(y, source.height, downStep) * source.pitch + 4 * source.width - 16;
    for (let to = start; to < end; to += 16, from -= 16) {
      const quad = v128.load(from);
      v128.store(to, v128.shuffle<u32>(quad, quad, 3, 2, 1, 0));
    }
  }
}

/** Works in squares of four pixels. The last along each side is moved back to fit, so both sides must be at least 4. */
export function transposeWords(result: View, source: View, acrossStep: i32, downStep: i32): void {
  const width = result.width;
  const height = result.height;
  const fromStep = acrossStep * source.pitch;
  const toStep = downStep * result.pitch;
  for (let left = 0; left < width; left += BLOCK) {
    for (let top = 0; top < height; top += 4) {
      // The result row that shows the square's first column.
      const y = min(top, height - 4) + (downStep > 0 ? 0 : 3);
      const columns = source.data + place(0, width, acrossStep) * source.pitch + 4 * place(y, height, downStep);
      const rows = result.data + y * result.pitch;
      for (let next = left; next < min(left + BLOCK, width); next += 4) {
        const x = min(next, width - 4);
        inline.always(transpose(columns + x * fromStep, fromStep, rows + 4 * x, toStep));
      }
    }
  }
}

function place(index: i32, size: i32, step: i32): i32 {
  return step > 0 ? index : size - 1 - index;
}
