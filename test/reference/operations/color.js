import { convertImage } from '../color-spaces.js';
import { luma, mapColors } from '../image.js';

const eachChannel = (change) => (image, parameters) =>
  mapColors(image, (color) => color.map((c, channel) => change(c, parameters, channel)));

const multiply = (image, rows) =>
  mapColors(image, ([r, g, b]) => rows.map((row) => row[0] * r + row[1] * g + row[2] * b + (row[3] ?? 0)));

const decode = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
const encode = (c) => (c <= 0.0031308 ? 12.92 * c : 1.055 * c ** (1 / 2.4) - 0.055);

export const saturate = {
  cases: [{ amount: 1.4 }, { amount: 0 }, { amount: 7 }],
  reference: (image, { amount }) =>
    mapColors(image, (color) => color.map((c) => luma(color) + (c - luma(color)) * amount)),
};

export const grayscale = {
  cases: [{}],
  reference: (image) => mapColors(image, (color) => color.map(() => luma(color))),
};

export const invert = {
  cases: [{}],
  compare: (_, format) => ({ exact: format !== 'f32' }),
  reference: eachChannel((c) => 1 - c),
};

export const brightness = {
  cases: [{ amount: 1.3 }, { amount: 0.2 }, { amount: 0 }],
  reference: eachChannel((c, { amount }) => c * amount),
};

export const contrast = {
  cases: [{ amount: 1.6 }, { amount: 100 }, { amount: 0 }],
  reference: eachChannel((c, { amount }) => (c - 0.5) * amount + 0.5),
};

export const hueRotate = {
  cases: [{ degrees: 70 }, { degrees: -500 }, { degrees: 0 }],
  reference(image, { degrees }) {
    const [c, s] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    return multiply(image, [
      [0.213 + 0.787 * c - 0.213 * s, 0.715 - 0.715 * c - 0.715 * s, 0.072 - 0.072 * c + 0.928 * s],
      [0.213 - 0.213 * c + 0.143 * s, 0.715 + 0.285 * c + 0.14 * s, 0.072 - 0.072 * c - 0.283 * s],
      [0.213 - 0.213 * c - 0.787 * s, 0.715 - 0.715 * c + 0.715 * s, 0.072 + 0.928 * c + 0.072 * s],
    ]);
  },
};

export const sepia = {
  cases: [{ amount: 0.7 }, {}],
  reference(image, { amount = 1 }) {
    const rest = 1 - amount;
    return multiply(image, [
      [0.393 + 0.607 * rest, 0.769 - 0.769 * rest, 0.189 - 0.189 * rest],
      [0.349 - 0.349 * rest, 0.686 + 0.314 * rest, 0.168 - 0.168 * rest],
      [0.272 - 0.272 * rest, 0.534 - 0.534 * rest, 0.131 + 0.869 * rest],
    ]);
  },
};

export const colorMatrix = {
  cases: [
    {
      matrix: [
        [0.2, 0.9, -0.3, 0.1],
        [-1, 0, 0.5, 0.6],
        [0, 2, 0, -0.4],
      ],
    },
  ],
  reference: (image, { matrix }) => multiply(image, matrix),
};

export const gamma = {
  cases: [{ gamma: 2.2 }, { gamma: 0.3 }, { gamma: 100 }, { gamma: 0.01 }],
  reference: eachChannel((c, { gamma }) => Math.max(0, c) ** (1 / gamma)),
};

export const levels = {
  cases: [{ black: 0.1, white: 0.8, gamma: 1.3 }, { black: 0.9, white: 0.25 }, { black: 51 / 255, gamma: 9 }, {}],
  reference: eachChannel(
    (c, { black = 0, white = 1, gamma = 1 }) => Math.max(0, (c - black) / (white - black)) ** (1 / gamma),
  ),
};

export const exposure = {
  cases: [{ stops: -1.5 }, { stops: 3 }, { stops: 0 }],
  reference: eachChannel((c, { stops }) => encode(decode(c) * 2 ** stops)),
};

const NAMED_LEVELS = { white: [255, 255, 255], black: [0, 0, 0], tan: [210, 180, 140] };

export const whiteBalance = {
  cases: [{ temperature: 0.6, tint: -0.2 }, { neutral: 'tan', tint: 0.1 }, {}],
  reference: eachChannel((c, { temperature = 0, tint = 0, neutral = 'white' }, channel) => {
    const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
    const cast = NAMED_LEVELS[neutral].map((level) => decode(level / 255));
    const gains = [temperature, -tint, -temperature].map((stops, i) => 2 ** stops / cast[i]);
    const balanced = cast.map((light, i) => light * gains[i]);
    return encode((decode(c) * gains[channel] * luminance(cast)) / luminance(balanced));
  }),
};

export const threshold = {
  cases: [{ level: 0.4 }, {}, { level: 0 }, { level: 1 }],
  compare: () => ({ exact: true }),
  reference: (image, { level = 0.5 }) =>
    mapColors(image, (color) =>
      color.map(() => (Math.abs(luma(color) - level) < 1e-6 ? Number.NaN : Number(luma(color) > level))),
    ),
};

export const vibrance = {
  cases: [{ amount: 0.8 }, { amount: -1 }],
  reference: (image, { amount }) =>
    mapColors(image, (color) => {
      const chroma = Math.min(1, Math.max(...color) - Math.min(...color));
      return color.map((c) => c + (c - luma(color)) * amount * (1 - chroma));
    }),
};

/** A function from a colour and its place to the new red, green and blue. */
export function vignetteOf({ width, height }, { amount = 0.5, radius = 0.4, feather = 0.6, color = 'black' }) {
  return (own, x, y) => {
    const distance = Math.hypot((x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5) / Math.hypot(0.5, 0.5);
    const t = Math.min(1, Math.max(0, (distance - radius) / feather));
    const share = amount * t * t * (3 - 2 * t);
    return NAMED_LEVELS[color].map((level, i) => own[i] * (1 - share) + (level / 255) * share);
  };
}

export const vignette = {
  cases: [{}, { amount: 1, radius: 0.2, feather: 0.1, color: 'tan' }],
  reference: (image, parameters) => mapColors(image, vignetteOf(image, parameters)),
};

export const convert = {
  cases: [{ format: 'u8' }, { format: 'f32' }, { format: 'u16' }, { colorSpace: 'display-p3' }],
  reference: (image, { format = image.format, colorSpace = 'srgb' }) => ({
    ...convertImage(image, 'srgb', colorSpace),
    format,
  }),
};
