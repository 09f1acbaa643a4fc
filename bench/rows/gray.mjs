// One channel of the frame, through the filters that have a form for it. The rows of the same names have RGBA's times.

import { boxRow, gaussianRow, rankRow, resizeRow } from '../lib/spot-rows.mjs';

function onGray({ name, prepare }) {
  return {
    name: `${name}, grey`,
    async prepare({ kiln, pixels: { width, height, data } }) {
      const reds = new Uint8Array(width * height);
      for (let i = 0; i < reds.length; i++) reds[i] = data[4 * i];
      const image = kiln.fromPixels({ width, height, data: reds, channels: 1 });
      return prepare({ kiln, image, pixels: await image.pixels() });
    },
  };
}

export default [
  gaussianRow(3),
  gaussianRow(20),
  boxRow(15),
  rankRow('median', 1),
  rankRow('median', 2),
  rankRow('median', 10),
  rankRow('dilate', 1),
  rankRow('dilate', 5),
  resizeRow('Lanczos to a quarter', 1 / 4, 'lanczos3'),
].map(onGray);
