import { View } from '../../../cpu/tasks/view.as';
import { loadRow, PIXEL } from '../../../kernel-kit/image/rows.as';

/** Writes every `count`th float of the result's rows, starting with the `lane`th of the whole row. */
export function tensorLane(
  result: View,
  source: View,
  row: usize,
  count: i32,
  lane: i32,
  channel: i32,
  scale: f32,
  offset: f32,
): void {
  const firstPixel = (result.x - lane + count - 1) / count;
  for (let y = result.y; y < result.y + result.height; y++) {
    loadRow(source, source.x, y, source.width, row);
    const start = result.at(result.x, y);
    const end = start + 4 * result.width;
    let from = row + (firstPixel - source.x) * PIXEL + 4 * channel;
    for (let to = start + 4 * (firstPixel * count + lane - result.x); to < end; to += 4 * count, from += PIXEL) {
      store<f32>(to, load<f32>(from) * scale + offset);
    }
  }
}
