import { View } from '../../../cpu/tasks/view.as';
import { U8, U16, U32 } from '../../../generated/abi.as';
import { greater, lesser } from '../rank/order.as';

/**
 * The source's margin gives the window's size. `rows` has room for one row more than a window, or than the result if
 * that is shorter.
 */
export function windowExtreme(result: View, source: View, greatest: bool, rows: usize, pitch: i32): void {
  if (source.format == U8) extremeAs<u8>(result, source, greatest, rows, pitch);
  else if (source.format == U16) extremeAs<u16>(result, source, greatest, rows, pitch);
  else if (source.format == U32) extremeAs<u32>(result, source, greatest, rows, pitch);
  else extremeAs<f32>(result, source, greatest, rows, pitch);
}

/**
 * Down the columns by van Herk's method: with the rows in blocks as tall as the window, each window is the end of one
 * block and the start of the next, and both are running extremes. Along the rows, by doubling.
 */
function extremeAs<T>(result: View, source: View, greatest: bool, rows: usize, pitch: i32): void {
  const across = source.width - result.width + 1;
  const down = source.height - result.height + 1;
  const pixel = source.pixelBytes;
  const bytes = source.width * pixel;
  const ends = rows + pitch;
  for (let top = 0; top < result.height; top += down) {
    const count = min(down, result.height - top);
    const block = source.data + top * source.pitch;
    let end = block + (down - 1) * source.pitch;
    for (let i = down - 1; i >= 0; i--) {
      const to = ends + min(i, count - 1) * pitch;
      combine<T>(to, end, block + i * source.pitch, bytes, greatest);
      end = to;
    }
    let start = block + down * source.pitch;
    for (let i = 0; i < count; i++) {
      const line = ends + i * pitch;
      if (i > 1) {
        combine<T>(rows, start, block + (down + i - 1) * source.pitch, bytes, greatest);
        start = rows;
      }
      if (i > 0) combine<T>(line, line, start, bytes, greatest);
      let span = 1;
      for (; 2 * span < across; span *= 2) combine<T>(line, line, line + span * pixel, bytes - span * pixel, greatest);
      const to = result.data + (top + i) * result.pitch;
      combine<T>(to, line, line + (across - span) * pixel, result.width * pixel, greatest);
    }
  }
}

/** `reaches` has how far up and down each column of the shape reaches, from the middle out. `line` has room for a row. */
export function shapedExtreme(result: View, source: View, greatest: bool, reaches: usize, line: usize): void {
  if (source.format == U8) shapedAs<u8>(result, source, greatest, reaches, line);
  else if (source.format == U16) shapedAs<u16>(result, source, greatest, reaches, line);
  else shapedAs<f32>(result, source, greatest, reaches, line);
}

/** From the outermost columns inwards, `line` takes in more rows as they get taller, so the work grows as the radius does. */
function shapedAs<T>(result: View, source: View, greatest: bool, reaches: usize, line: usize): void {
  const across = result.x - source.x;
  const pixel = source.pixelBytes;
  const sourceBytes = source.width * pixel;
  const bytes = result.width * pixel;
  const middle = line + across * pixel;
  for (let y = result.y; y < result.y + result.height; y++) {
    const row = source.at(source.x, y);
    const to = result.at(result.x, y);
    memory.copy(line, row, sourceBytes);
    memory.copy(to, middle, bytes);
    for (let away = across, reach = 1; away >= 0; away--) {
      for (; reach <= load<i32>(reaches + 4 * away); reach++) {
        takeIn<T>(line, row - reach * source.pitch, row + reach * source.pitch, sourceBytes, greatest);
      }
      takeIn<T>(to, middle - away * pixel, middle + away * pixel, bytes, greatest);
    }
  }
}

function takeIn<T>(to: usize, a: usize, b: usize, bytes: i32, greatest: bool): void {
  if (greatest) {
    for (let at = 0; at < bytes; at += 16) {
      v128.store(to + at, greater<T>(v128.load(to + at), greater<T>(v128.load(a + at), v128.load(b + at))));
    }
  } else {
    for (let at = 0; at < bytes; at += 16) {
      v128.store(to + at, lesser<T>(v128.load(to + at), lesser<T>(v128.load(a + at), v128.load(b + at))));
    }
  }
}

function combine<T>(to: usize, a: usize, b: usize, bytes: i32, greatest: bool): void {
  if (greatest) {
    for (let at = 0; at < bytes; at += 16) v128.store(to + at, greater<T>(v128.load(a + at), v128.load(b + at)));
  } else {
    for (let at = 0; at < bytes; at += 16) v128.store(to + at, lesser<T>(v128.load(a + at), v128.load(b + at)));
  }
}
