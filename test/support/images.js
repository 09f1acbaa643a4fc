export const FORMATS = ['u8', 'u16', 'f32'];
export const FULL_SCALE = { u8: 255, u16: 65535, f32: 1 };
const ARRAYS = { u8: Uint8ClampedArray, u16: Uint16Array, f32: Float32Array };

/** One pixel, one row, one column, primes, and a size past one workgroup's tile. */
export const AWKWARD_SIZES = [
  [1, 1],
  [37, 1],
  [1, 23],
  [31, 17],
  [263, 11],
];

/** A seeded source of numbers in 0..1. */
export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function formatOf({ data }) {
  return ['u8', 'u16', undefined, 'f32'][data.BYTES_PER_ELEMENT - 1];
}

/** Pixels from a function of x and y that gives four values in 0..1. */
export function paint(width, height, colorAt, format = 'u8') {
  const data = new ARRAYS[format](4 * width * height);
  const store = format === 'f32' ? (value) => value : (value) => Math.round(value * FULL_SCALE[format]);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) for (const value of colorAt(x, y)) data[at++] = store(value);
  }
  return { width, height, data };
}

/** Noise. A translucent image has clear, solid and partly covered pixels. */
export function noise(width, height, { format = 'u8', translucent = false, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const alpha = () => (translucent ? Math.min(1, Math.max(0, 1.4 * random() - 0.15)) : 1);
  return paint(width, height, () => [random(), random(), random(), alpha()], format);
}

/** `color` is in the levels of u8. */
export function flat(width, height, color, format = 'u8') {
  const unit = color.map((level) => level / 255);
  return paint(width, height, () => unit, format);
}

/** One opaque row of these grey levels. */
export function grayRow(levels) {
  return paint(levels.length, 1, (x) => [levels[x] / 255, levels[x] / 255, levels[x] / 255, 1]);
}

/** A rectangle of pixels, or of a reference image. */
export function cut(image, left, top, width, height) {
  const data = new image.data.constructor(4 * width * height);
  for (let y = 0; y < height; y++) {
    const start = 4 * ((top + y) * image.width + left);
    data.set(image.data.subarray(start, start + 4 * width), 4 * y * width);
  }
  return { ...image, width, height, data };
}

/** Every value of one channel: 0 is red. */
export function channelOf({ data }, channel) {
  return Array.from({ length: data.length / 4 }, (_, i) => data[4 * i + channel]);
}

/** Opaque noise of 1 or 3 channels as `fromPixels` takes it, and as `rgba` the same picture in four. */
export function noiseOfChannels(channels, width, height, options) {
  const rgba = noise(width, height, options);
  if (channels === 1) for (let at = 0; at < rgba.data.length; at += 4) rgba.data.fill(rgba.data[at], at, at + 3);
  return { width, height, channels, data: rgba.data.filter((_, i) => i % 4 < channels), rgba };
}
