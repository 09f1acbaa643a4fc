// The reference page's pictures: each operation's example, on a sample that is made by formula.
import { join } from 'node:path';
import { root } from './project.mjs';

export const PICTURE_FOLDER = join(root, 'docs/images/operations');

const [WIDTH, HEIGHT] = [240, 160];
/** The root mean square, in levels, by which two encoders' versions of one picture may differ. */
const CODEC_NOISE = 2.5;

/** Split toning: teal in the shadows, and orange in the highlights. */
const LOOK = `LUT_3D_SIZE 2
0 0.12 0.22
0.95 0.2 0
0 0.75 0.6
1.25 0.9 0.1
0 0.25 0.6
0.9 0.25 0.5
0 0.85 0.95
1.2 0.95 0.6
`;

/** The files that show an operation. */
export function picturesOf(name) {
  return { before: name === 'flatten' ? 'sample-cut-out.webp' : 'sample.webp', after: `${name}.webp` };
}

/** A soft-edged ellipse that fills its image. */
function ellipse(kiln, width, height, color, feather) {
  const filled = (levels) => {
    const data = Uint8Array.from({ length: 4 * width * height }, (_, i) => levels[i % 4]);
    return kiln.fromPixels({ width, height, data });
  };
  const cover = filled([255, 255, 255, 255]).vignette({ amount: 1, radius: 0.7 - feather, feather });
  return filled([...color, 255]).mask(cover);
}

/** Every picture, as a map from its file's name to a lazy image. */
export async function drawPictures(kiln, operations, landscape) {
  const inputs = {
    oval: ellipse(kiln, WIDTH, HEIGHT, [255, 255, 255], 0.2),
    spot: ellipse(kiln, WIDTH, HEIGHT, [255, 255, 255], 0.5).flatten('black'),
    badge: ellipse(kiln, 90, 90, [235, 70, 50], 0.03),
    look: await kiln.openLut(Buffer.from(LOOK)),
  };
  const sample = kiln.fromPixels(landscape(WIDTH, HEIGHT));
  const pictures = new Map([
    ['sample.webp', sample],
    ['sample-cut-out.webp', sample.mask(inputs.oval)],
  ]);
  for (const { name, example } of operations) {
    const { before, after } = picturesOf(name);
    pictures.set(after, pictures.get(before).apply([{ op: name, ...example }], { inputs }));
  }
  // Its values are in pixels, and nearly all would be white.
  pictures.set('distance.webp', pictures.get('distance.webp').brightness(1 / 40));
  return pictures;
}

export function encodePicture(image) {
  return image.encode('webp', { quality: 90 });
}

/** Whether the file shows this image. */
export async function isCurrent(kiln, path, image) {
  const [stored, fresh] = await Promise.all(
    [path, await encodePicture(image)].map(async (file) => (await kiln.open(file)).flatten('magenta').pixels()),
  );
  if (stored.width !== fresh.width || stored.height !== fresh.height) return false;
  const squares = stored.data.reduce((total, level, i) => total + (level - fresh.data[i]) ** 2, 0);
  return Math.sqrt(squares / stored.data.length) <= CODEC_NOISE;
}
