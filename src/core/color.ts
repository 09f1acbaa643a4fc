import colorString from 'color-string';
import { modulo } from './border.js';
import { Parameter } from './parameters.js';

/** In 0..1, sRGB-encoded, with straight alpha. */
export type Color = readonly [red: number, green: number, blue: number, alpha: number];

/** Far longer than any colour. It keeps the parser's patterns off long text. */
const LONGEST_COLOR = 100;

/** Reads a name, `#rgb` to `#rrggbbaa`, `rgb()`, `hsl()` or `hwb()`. */
export function parseColor(text: string): Color | undefined {
  if (text.length > LONGEST_COLOR) return undefined;
  const parsed = colorString.get(text.trim().toLowerCase());
  if (!parsed?.value.every(Number.isFinite)) return undefined;
  const [first, second, third, alpha] = parsed.value;
  if (parsed.model === 'rgb') return [first / 255, second / 255, third / 255, alpha];
  const [darkest, lightest] = (parsed.model === 'hsl' ? hslExtremes : hwbExtremes)(second / 100, third / 100);
  const channel = (ownHue: number): number => {
    const distance = Math.abs(modulo(first - ownHue + 180, 360) - 180);
    return darkest + (lightest - darkest) * Math.min(1, Math.max(0, 2 - distance / 60));
  };
  return [channel(0), channel(120), channel(240), alpha];
}

function hslExtremes(saturation: number, lightness: number): [number, number] {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  return [lightness - reach, lightness + reach];
}

function hwbExtremes(whiteness: number, blackness: number): [number, number] {
  const gray = whiteness / (whiteness + blackness);
  return whiteness + blackness >= 1 ? [gray, gray] : [whiteness, 1 - blackness];
}

export function isGray([red, green, blue]: Color): boolean {
  return red === green && green === blue;
}

export function color(doc = ''): Parameter<string, Color> {
  const expected = 'a CSS colour: a name, #rrggbb, rgb(), hsl() or hwb()';
  return new Parameter({ kind: 'color', doc, expected }, (input) =>
    typeof input === 'string' ? parseColor(input) : undefined,
  );
}
