import { FULL_SCALE } from '../support/images.js';

export function levelCount(format) {
  return format === 'u8' ? 256 : 65536;
}

/** A value's whole-number level. Floats are cut into 65,536 even parts. */
export function levelOf(value, format) {
  if (format !== 'f32') return Math.round(value * FULL_SCALE[format]);
  return Math.min(65535, Math.max(0, Math.floor(value * 65536)));
}

export function lumaLevel(color, format) {
  const [r, g, b] = color.map((value) => levelOf(value, format));
  return Math.floor((299 * r + 587 * g + 114 * b + 500) / 1000);
}

function* visiblePixels({ data }) {
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] > 0) yield Array.from(data.subarray(at, at + 4));
}

export function histogram(image, channel, bins = 256) {
  const { format } = image;
  const top = levelCount(format) - 1;
  const index = ['red', 'green', 'blue', 'alpha'].indexOf(channel);
  const counts = new Uint32Array(bins);
  for (const color of visiblePixels(image)) {
    const level = index < 0 ? lumaLevel(color, format) : levelOf(color[index], format);
    const place = format === 'f32' && index >= 0 ? color[index] * bins : (level * bins) / top;
    counts[Math.min(bins - 1, Math.max(0, Math.floor(place)))]++;
  }
  return counts;
}

export function stats(image) {
  const pixels = [...visiblePixels(image)];
  const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel) => {
    const values = pixels.map((color) => color[channel]).sort((a, b) => a - b);
    const meanOf = (term) => values.reduce((total, value) => total + term(value), 0) / Math.max(1, values.length);
    const mean = meanOf((value) => value);
    return {
      min: values[0] ?? 0,
      max: values.at(-1) ?? 0,
      mean,
      deviation: Math.sqrt(meanOf((it) => (it - mean) ** 2)),
    };
  });
  return { red, green, blue, alpha, meanLuminance: 0.2126 * red.mean + 0.7152 * green.mean + 0.0722 * blue.mean };
}
