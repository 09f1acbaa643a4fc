// The blend functions of W3C Compositing and Blending Level 1, on [r, g, b] of the backdrop and of the source.

const separable = (blend) => (backdrop, source) => backdrop.map((b, i) => blend(b, source[i]));
const screen = (b, s) => b + s - b * s;
const hardLight = (b, s) => (s <= 0.5 ? b * 2 * s : screen(b, 2 * s - 1));

function softLight(b, s) {
  if (s <= 0.5) return b - (1 - 2 * s) * b * (1 - b);
  const d = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : Math.sqrt(b);
  return b + (2 * s - 1) * (d - b);
}

const lum = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;
const sat = (color) => Math.max(...color) - Math.min(...color);

function setLum(color, l) {
  let moved = color.map((c) => c + l - lum(color));
  const [least, most] = [Math.min(...moved), Math.max(...moved)];
  if (least < -1e-12) moved = moved.map((c) => l + ((c - l) * l) / (l - least));
  if (most > 1 + 1e-12) moved = moved.map((c) => l + ((c - l) * (1 - l)) / (most - l));
  return moved;
}

const setSat = (color, s) => color.map((c) => (sat(color) > 0 ? ((c - Math.min(...color)) * s) / sat(color) : 0));

export const BLENDS = {
  normal: (_, source) => source,
  multiply: separable((b, s) => b * s),
  screen: separable(screen),
  overlay: separable((b, s) => hardLight(s, b)),
  darken: separable(Math.min),
  lighten: separable(Math.max),
  'color-dodge': separable((b, s) => (b === 0 ? 0 : s === 1 ? 1 : Math.min(1, b / (1 - s)))),
  'color-burn': separable((b, s) => (b === 1 ? 1 : s === 0 ? 0 : 1 - Math.min(1, (1 - b) / s))),
  'hard-light': separable(hardLight),
  'soft-light': separable(softLight),
  difference: separable((b, s) => Math.abs(b - s)),
  exclusion: separable((b, s) => b + s - 2 * b * s),
  hue: (backdrop, source) => setLum(setSat(source, sat(backdrop)), lum(backdrop)),
  saturation: (backdrop, source) => setLum(setSat(backdrop, sat(source)), lum(backdrop)),
  color: (backdrop, source) => setLum(source, lum(backdrop)),
  luminosity: (backdrop, source) => setLum(backdrop, lum(source)),
};
