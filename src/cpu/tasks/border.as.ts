import { Border, MIRROR, WRAP } from '../../generated/abi.as';
import { foldIndex, View } from './view.as';

/** Fills a view round the rectangle that is known, so that kernels need no code for edges. */
export function fillBorder(view: View, left: i32, top: i32, width: i32, height: i32, border: Border): void {
  for (let y = top; y < top + height; y++) {
    fillSide(view, view.x, left, y, left, width, border);
    fillSide(view, left + width, view.x + view.width, y, left, width, border);
  }
  const rowBytes = view.width * view.pixelBytes;
  for (let y = view.y; y < view.y + view.height; y++) {
    const row = foldIndex(y - top, height, border);
    if (row < 0) memory.fill(view.at(view.x, y), 0, rowBytes);
    else if (top + row != y) memory.copy(view.at(view.x, y), view.at(view.x, top + row), rowBytes);
  }
}

/** Every border repeats itself, so past its first period a side is filled by copies that double in length. */
function fillSide(view: View, start: i32, end: i32, y: i32, left: i32, width: i32, border: i32): void {
  const period = border == WRAP ? width : border == MIRROR ? max(1, 2 * width - 2) : 1;
  for (let x = start; x < min(end, start + period); x++) fillPixel(view, x, y, left, width, border);
  for (let done = period; start + done < end; done *= 2) {
    memory.copy(view.at(start + done, y), view.at(start, y), min(done, end - start - done) * view.pixelBytes);
  }
}

function fillPixel(view: View, x: i32, y: i32, left: i32, width: i32, border: i32): void {
  const column = foldIndex(x - left, width, border);
  const from = view.at(left + column, y);
  const to = view.at(x, y);
  if (view.pixelBytes % 4 == 0) {
    for (let i = 0; i < view.pixelBytes; i += 4) store<u32>(to + i, column < 0 ? 0 : load<u32>(from + i));
  } else {
    for (let i = 0; i < view.pixelBytes; i++) store<u8>(to + i, column < 0 ? 0 : load<u8>(from + i));
  }
}
