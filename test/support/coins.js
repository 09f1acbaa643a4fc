import { paint, seededRandom } from './images.js';

/** Each is x, y and a radius. The last three pairs touch. */
// biome-ignore format: a line for each row
export const COINS = [
  [48, 46, 26], [128, 52, 20], [206, 42, 23], [310, 48, 28], [44, 190, 21],
  [84, 118, 24], [128, 132, 22], [216, 112, 27], [262, 126, 21], [196, 192, 22], [244, 196, 26],
];

/** Coins with dark marks on them, on a grainy, dusty cloth that is lit from one side. */
export function coinsPhoto() {
  const random = seededRandom(5);
  return paint(360, 240, (x, y) => {
    const light = 0.55 + x / 800 + 0.04 * (random() - 0.5);
    const index = COINS.findIndex(([cx, cy, radius]) => Math.hypot(x - cx, y - cy) < radius);
    if (index < 0) {
      const isDust = (Math.floor(x / 2) * 7 + Math.floor(y / 2) ** 2 * 13) % 997 === 0;
      return [...(isDust ? [0.9, 0.9, 0.9] : [0.16, 0.24, 0.34]).map((it) => it * light), 1];
    }
    const [cx, cy, radius] = COINS[index];
    const [away, angle] = [Math.hypot(x - cx, y - cy) / radius, Math.atan2(y - cy, x - cx)];
    const isMark = away < 0.4 + 0.15 * Math.cos(5 * angle + index) || Math.abs(away - 0.78) < 0.04;
    const metal = index % 3 ? [0.95, 0.78, 0.4] : [0.85, 0.87, 0.9];
    return [...metal.map((it) => it * light * (isMark ? 0.55 : 1)), 1];
  });
}
