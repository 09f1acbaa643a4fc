import { NO_BACKGROUND } from '../../../generated/abi.as';

/** (x − column)² + gap², which is x² − 2 × x × column + `offset`. It is the lowest of them from `start` on. */
@unmanaged
class Parabola {
  column: f64;
  gapSquared: f64;
  offset: f64;
  start: f64;
}

const PARABOLA_BYTES = 32;

/** The squared distances from `first` to `last`, by Felzenszwalb and Huttenlocher's lower envelope of parabolas. */
function fillRun(line: usize, gaps: usize, first: i32, last: i32, stack: usize): void {
  let end = stack;
  for (let x = first; x <= last; x++) {
    const gap = load<i32>(gaps + 4 * x);
    if (gap >= NO_BACKGROUND) continue;
    const column = <f64>x;
    const gapSquared = <f64>gap * <f64>gap;
    const offset = column * column + gapSquared;
    let start: f64 = -Infinity;
    for (; end > stack; end -= PARABOLA_BYTES) {
      const top = changetype<Parabola>(end - PARABOLA_BYTES);
      start = (offset - top.offset) / (2 * (column - top.column));
      if (start > top.start) break;
    }
    const added = changetype<Parabola>(end);
    added.column = column;
    added.gapSquared = gapSquared;
    added.offset = offset;
    added.start = start;
    end += PARABOLA_BYTES;
  }
  if (end == stack) {
    for (let x = first; x <= last; x++) store<f32>(line + 4 * x, Infinity);
    return;
  }
  end -= PARABOLA_BYTES;
  for (let x = last; x >= first; x--) {
    while (changetype<Parabola>(end).start > <f64>x) end -= PARABOLA_BYTES;
    const lowest = changetype<Parabola>(end);
    const across = <f64>x - lowest.column;
    store<f32>(line + 4 * x, <f32>(across * across + lowest.gapSquared));
  }
}

/** Fills `line` with a row's squared distances, however long they are. `stack` has room for a parabola a pixel. */
export function fillByEnvelope(line: usize, gaps: usize, width: i32, stack: usize): void {
  memory.fill(line, 0, 4 * width);
  // Background hides all that lies beyond it, so each run of foreground is a problem of its own.
  for (let x = 0; x < width; x++) {
    const start = x;
    while (x < width && load<u32>(gaps + 4 * x) != 0) x++;
    if (x > start) fillRun(line, gaps, max(start - 1, 0), min(x, width - 1), stack);
  }
}
