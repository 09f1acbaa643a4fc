import { noise, noiseOfChannels } from '../support/images.js';
import { fromPixels } from './image.js';

/** A case with an image of noise for each key of `images`: by default translucent, and in the format under test. */
export function withImages(images, parameters = {}) {
  return ({ kiln, width, height, format: tested }) => {
    const made = { parameters: { ...parameters }, forReference: { ...parameters } };
    for (const [i, [key, { channels, format = tested }]] of Object.entries(images).entries()) {
      const options = { format, seed: 90 + i };
      const pixels = channels
        ? noiseOfChannels(channels, width, height, options)
        : noise(width, height, { ...options, translucent: true });
      made.parameters[key] = kiln.fromPixels(pixels);
      made.forReference[key] = fromPixels(pixels.rgba ?? pixels);
    }
    return made;
  };
}
