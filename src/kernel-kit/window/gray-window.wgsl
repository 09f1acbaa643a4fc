// Loads WINDOW_ROWS by WINDOW_QUADS fours of samples, from any place in a one-channel `source`, into registers. Bytes
// come a word at a time, and stay packed until they are used.

#import TRANSPARENT, U8 from abi
#import SOURCE_BORDER, SOURCE_FORMAT, sourceColumn, sourceRow, sourceSample, sourceView, sourceWord from kernel-kit/image/input as source
#import packSamples, unpackSamples from kernel-kit/image/pixels
#expect WINDOW_QUADS, WINDOW_ROWS

alias WindowRow = array<vec4u, WINDOW_QUADS>;
alias Window = array<WindowRow, WINDOW_ROWS>;

// The choice is made once for the whole window, so that no branch stands between its loads.
fn loadWindow(corner: vec2i) -> Window {
  var window: Window;
  let left = corner.x - sourceView.origin.x;
  if (SOURCE_FORMAT == U8 && left >= 0 && left + 4 * WINDOW_QUADS <= sourceView.size.x) {
    @unroll for (var y = 0; y < WINDOW_ROWS; y++) {
      @unroll for (var x = 0; x < WINDOW_QUADS; x++) {
        window[y][x] = vec4u(fourInside(u32(left), x, sourceRow(corner.y + y)));
      }
    }
  } else {
    // Rows come in at the bottom and move up. That keeps this rare path short, and the window in registers.
    for (var y = 0; y < WINDOW_ROWS; y++) {
      @unroll for (var row = 0; row < WINDOW_ROWS - 1; row++) {
        window[row] = window[row + 1];
      }
      @unroll for (var x = 0; x < WINDOW_QUADS; x++) {
        window[WINDOW_ROWS - 1][x] = fourAnywhere(corner.x + 4 * x, sourceRow(corner.y + y));
      }
    }
  }
  return window;
}

fn windowSamples(four: vec4u) -> vec4u {
  return unpackSamples(four, SOURCE_FORMAT);
}

fn fourInside(left: u32, quad: i32, row: i32) -> u32 {
  let index = u32(max(row, 0)) * sourceView.pitch + left / 4 + u32(quad);
  let shift = left % 4 * 8;
  // Two shifts, since one of 32 would not empty the word.
  let word = (sourceWord(index, 0) >> shift) | ((sourceWord(index + 1, 0) << 1) << (31 - shift));
  return select(word, 0, SOURCE_BORDER == TRANSPARENT && row < 0);
}

fn fourAnywhere(x: i32, row: i32) -> vec4u {
  let samples = vec4u(oneAnywhere(x, row), oneAnywhere(x + 1, row), oneAnywhere(x + 2, row), oneAnywhere(x + 3, row));
  return packSamples(samples, SOURCE_FORMAT);
}

fn oneAnywhere(x: i32, row: i32) -> u32 {
  let column = sourceColumn(x);
  let sample = sourceSample(4 * u32(max(row, 0)) * sourceView.pitch + u32(max(column, 0)));
  return select(sample, 0, SOURCE_BORDER == TRANSPARENT && min(column, row) < 0);
}
