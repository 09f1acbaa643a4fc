// A warm, faded film look: node photo-look.mjs photo.jpg out.jpg
import { createEngine } from 'kiln-gpu';

const [input, output] = process.argv.slice(2);
const LIFTED_BLACKS = [0, 0.08];

const kiln = await createEngine();
const photo = await kiln.open(input);
const glow = photo.gaussianBlur(photo.width / 60);

// All that follows the blur runs as one pass, with floats between the steps.
await photo
  .composite({ image: glow, mode: 'soft-light', opacity: 0.5 })
  .whiteBalance({ temperature: 0.25 })
  .vibrance(0.3)
  .curves([LIFTED_BLACKS, [0.25, 0.23], [0.75, 0.8], [1, 0.97]])
  .vignette(0.35)
  .save(output, { quality: 90 });
