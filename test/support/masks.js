// Masks as test/reference/masks.js has them.
import { seededRandom } from './images.js';

export function maskFrom(width, height, isSet) {
  const bits = Uint8Array.from({ length: width * height }, (_, i) => Number(isSet(i % width, Math.floor(i / width))));
  return { width, height, bits };
}

/** As `fromPixels` takes it. */
export function pixelsOf({ width, height, bits }, [off, on] = [0, 255]) {
  return { width, height, channels: 1, data: bits.map((bit) => (bit ? on : off)) };
}

/** Cells of `cell` pixels a side, of which the share `density` is set. */
export function randomMask(width, height, density, seed, cell = 1) {
  const random = seededRandom(seed);
  const cells = maskFrom(Math.ceil(width / cell), Math.ceil(height / cell), () => random() < density);
  return maskFrom(width, height, (x, y) => cells.bits[Math.floor(y / cell) * cells.width + Math.floor(x / cell)]);
}

/** One line that winds from the top left corner to the middle. It and its gaps are `thickness` pixels wide. */
export function spiral(width, height, thickness = 1) {
  const [across, down] = [width, height].map((size) => Math.ceil(size / thickness));
  return maskFrom(width, height, (column, row) => {
    const [x, y] = [Math.floor(column / thickness), Math.floor(row / thickness)];
    const ring = Math.min(x, y, across - 1 - x, down - 1 - y);
    // Each ring is cut just below its corner, and bridged to the next one there.
    return (ring % 2 === 0) !== (x === ring && y === ring + 1);
  });
}

export function chessboard(width, height) {
  return maskFrom(width, height, (x, y) => (x + y) % 2 === 0);
}
