import { luma, mapColors } from '../image.js';

export const saturate = {
  cases: [{ amount: 1.4 }, { amount: 0 }, { amount: 7 }],
  reference: (image, { amount }) =>
    mapColors(image, (color) => color.map((c) => luma(color) + (c - luma(color)) * amount)),
};
