// Corrections, on the host, of the values that sharp gives for some kinds of file.
import { allocatePixels } from '../../core/channels.js';
import { FULL_SCALE } from '../../core/layout.js';
import { formatOf, type Picture } from '../../core/pixels.js';

type Values = Picture['data'];

/** Maps `black` to 0 and `white` to the format's top. */
export function stretch(
  data: Values,
  black: number,
  white: number,
  isColor: (i: number) => boolean = () => true,
): void {
  const top = FULL_SCALE[formatOf(data)];
  const scale = top / (white - black);
  for (let i = 0; i < data.length; i++)
    if (isColor(i)) data[i] = Math.min(top, Math.max(0, Math.round((data[i] - black) * scale)));
}

/** In place. */
export function divideByAlpha(rgba: Values): void {
  const top = FULL_SCALE[formatOf(rgba)];
  for (let i = 0; i < rgba.length; i++) {
    if (i % 4 < 3 && rgba[i | 3] > 0) rgba[i] = Math.min(top, Math.round((rgba[i] * top) / rgba[i | 3]));
  }
}

/** BT.601's, in the full range, as TIFF has it by default. */
export function convertYcbcr({ data, channels }: Picture): void {
  const top = FULL_SCALE[formatOf(data)];
  const [middle, level] = [(top + 1) / 2, (value: number): number => Math.min(top, Math.max(0, Math.round(value)))];
  for (let at = 0; at < data.length; at += channels) {
    const [luma, blue, red] = [data[at], data[at + 1] - middle, data[at + 2] - middle];
    data[at] = level(luma + 1.402 * red);
    data[at + 1] = level(luma - 0.344136 * blue - 0.714136 * red);
    data[at + 2] = level(luma + 1.772 * blue);
  }
}

/** Red, green and blue of usual process inks on white paper: none, cyan, magenta, both, and the same over yellow. */
const OVERPRINTS = [
  [255, 0, 236, 46, 255, 0, 237, 0],
  [255, 174, 0, 49, 242, 166, 28, 0],
  [255, 239, 140, 146, 0, 81, 36, 0],
].map((levels) => Float64Array.from(levels, (it) => it / 255));

/**
 * For CMYK with no profile, and its alpha if it has five channels. Each overprint counts by the area that it would cover
 * (Neugebauer's model), and black ink darkens all alike. sharp's own stand-in profile makes black purple.
 */
export function rgbOfInks(inks: Values, inkChannels: number): Values {
  const [count, channels] = [inks.length / inkChannels, (inkChannels - 1) as 3 | 4];
  const top = FULL_SCALE[formatOf(inks)];
  const rgb = allocatePixels(formatOf(inks), count, channels);
  const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
  for (let from = 0, to = 0; from < inks.length; from += inkChannels, to += channels) {
    const cyan = inks[from] / top;
    const magenta = inks[from + 1] / top;
    for (let channel = 0; channel < 3; channel++) {
      const corners = OVERPRINTS[channel];
      const bare = mix(mix(corners[0], corners[1], cyan), mix(corners[2], corners[3], cyan), magenta);
      const yellow = mix(mix(corners[4], corners[5], cyan), mix(corners[6], corners[7], cyan), magenta);
      rgb[to + channel] = Math.round(mix(bare, yellow, inks[from + 2] / top) * (top - inks[from + 3]));
    }
    if (channels === 4) rgb[to + 3] = inks[from + 4];
  }
  return rgb;
}

/** Takes the alpha of RGBA from a plane of 16 bits, or of floats where those are its own values. */
export function replaceAlpha(rgba: Values, alphas: Values): void {
  const scale = FULL_SCALE[formatOf(rgba)] / FULL_SCALE[formatOf(alphas)];
  for (let i = 0; i < alphas.length; i++) rgba[4 * i + 3] = scale === 1 ? alphas[i] : Math.round(alphas[i] * scale);
}
