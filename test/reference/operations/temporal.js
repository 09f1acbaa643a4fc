// `reference` is for a still. `next` gives a frame's result from the frame and the result before it.
import { mapPixels, pixelAt, premultiplied, unpremultiplied } from '../image.js';

const UNCHANGED = { cases: [{}], reference: (image) => image, compare: () => ({ exact: true }) };

export const blendFrames = {
  ...UNCHANGED,
  next(frame, last, { amount }) {
    const before = premultiplied(last);
    const mixed = (color, x, y) => color.map((it, i) => it + amount * (pixelAt(before, x, y)[i] - it));
    return unpremultiplied(mapPixels(premultiplied(frame), mixed));
  },
};

const WINDOW = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => [across, down]));
const mean = (values) => values.reduce((sum, it) => sum + it) / values.length;

export const temporalDenoise = {
  ...UNCHANGED,
  next(frame, last, { sigma, amount }) {
    const differences = mapPixels(frame, (color, x, y) => pixelAt(last, x, y).map((it, i) => it - color[i]));
    return mapPixels(frame, (color, x, y) => {
      const round = WINDOW.map(([across, down]) => pixelAt(differences, x + across, y + down));
      const own = pixelAt(differences, x, y);
      const motion = Math.max(
        Math.sqrt(mean(round.map((it) => Math.hypot(...it) ** 2 / 3))),
        ...[0, 1, 2].flatMap((i) => [2 * Math.abs(mean(round.map((it) => it[i]))), Math.abs(own[i]) / 2]),
      );
      const t = Math.min(1, Math.max(0, (motion / sigma - 1.5) / 1.5));
      return color.map((it, i) => (i < 3 ? it + own[i] * amount * (1 - t * t * (3 - 2 * t)) : it));
    });
  },
};
