// Develops a photo in Display P3, with a darker sky and a brighter subject.
//   node examples/develop.mjs photo.jpg out.jpg
import { createEngine } from 'kiln-gpu';

const [input, output] = process.argv.slice(2);

const SKY = {
  op: 'underMask',
  linear: [0.5, 0.1, 0.5, 0.55],
  // Hills and towers that reach into the gradient are too dark to be in.
  luma: [0.4, 1],
  softness: 0.2,
  steps: [
    { op: 'exposure', stops: -0.6 },
    { op: 'colorMixer', blue: [0, 0.35, 0] },
  ],
};
const SUBJECT = {
  op: 'underMask',
  radial: [0.5, 0.65, 0.35, 0.3],
  steps: [
    { op: 'exposure', stops: 0.4 },
    { op: 'clarity', amount: 0.5 },
  ],
};

const kiln = await createEngine();
const photo = await kiln.open(input, { colorSpace: 'display-p3' });
await photo
  // Floats keep what a step takes past white, for `highlights` to bring back.
  .convert('f32')
  .dehaze(0.2)
  .apply([SKY, SUBJECT])
  .tone({ highlights: -0.4, shadows: 0.3, blacks: -0.2 })
  .grain(0.1)
  .save(output, { quality: 92, keepMetadata: true });
