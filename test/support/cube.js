import { seededRandom } from './images.js';

/** A table as plain data: `{ curves, cube }`, either optional, each `{ size, low, high, rows }` with random rows. */
export function randomTable(parts, seed = 1) {
  const random = seededRandom(seed);
  const filled = Object.entries(parts).map(([part, { size, low = 0, high = 1 }]) => {
    const length = part === 'cube' ? size ** 3 : size;
    return [part, { size, low, high, rows: Array.from({ length }, () => [random(), random(), random()]) }];
  });
  return Object.fromEntries(filled);
}

/** The text of a .cube file for such a table. */
export function cubeText({ curves, cube }) {
  const header = (name, part) =>
    part ? [`LUT_${name}_SIZE ${part.size}`, `LUT_${name}_INPUT_RANGE ${part.low} ${part.high}`] : [];
  const rows = [...(curves?.rows ?? []), ...(cube?.rows ?? [])].map((row) => row.join(' '));
  return [...header('1D', curves), ...header('3D', cube), ...rows, ''].join('\n');
}

/** A cube that samples a function from [r, g, b] to [r, g, b]. */
export function sampledCube(size, change) {
  const rows = Array.from({ length: size ** 3 }, (_, i) =>
    change([1, size, size * size].map((stride) => (Math.floor(i / stride) % size) / (size - 1))),
  );
  return { cube: { size, low: 0, high: 1, rows } };
}
