// The input of an ImageNet classifier: node model-input.mjs photo.jpg
import { createEngine } from 'kiln-gpu';

const kiln = await createEngine();
const photo = await kiln.open(process.argv[2]);

// With ONNX Runtime, go on with `new ort.Tensor(type, data, dims)`.
const { type, data, dims } = await photo
  .flatten('white')
  .resize({ width: 256, height: 256, filter: 'bilinear' })
  .crop({ x: 16, y: 16, width: 224, height: 224 })
  .toTensor({ mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] });

const planeStarts = [0, 1, 2].map((channel) => data[channel * 224 * 224].toFixed(2));
console.log(`${type} [${dims.join(', ')}], starting with ${planeStarts.join(', ')}`);
