// Finds an SVG's own size, and writes another in its place. Renderers disagree about sizes that are left out, relative or
// physical, and agree on whole pixels with a `viewBox`.
import type { Size } from '../core/region.js';
import { decodeText } from '../core/text.js';
import { damagedFile } from './file-checks.js';

export interface SvgDocument extends Size {
  /** The text, with no declaration of an encoding, that draws the picture at a size in CSS pixels. */
  sized(size: Size): string;
}

/** A browser's size for a picture that states none. */
const DEFAULT_SIZE = { width: 300, height: 150 };
const PIXELS_PER_UNIT = new Map(
  Object.entries({ '': 1, px: 1, pt: 96 / 72, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, em: 16, rem: 16, ex: 8 }),
);
/** Pages let their SVG leave these out, and so does what is copied from them. */
const NAMESPACES = { xmlns: 'http://www.w3.org/2000/svg', 'xmlns:xlink': 'http://www.w3.org/1999/xlink' };

const DECLARATION = /^\s*<\?xml\s[^>]*>/;
/** Spaces, a comment, an instruction, or a part of a document type. */
const PROLOG_PART = /\s+|<!--.*?-->|<\?.*?\?>|<![A-Z](?:[^"'[>]|"[^"]*"|'[^']*')*[[>]|%[^;]*;|\]\s*>/sy;
const ROOT_NAME = /<(?:[\w.-]+:)?svg(?=[\s/>]|$)/y;
const ATTRIBUTE = /\s+([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')/y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function textOf(bytes: Uint8Array, name: string): string {
  const text = decodeText(bytes, name);
  // A file that was saved again as UTF-8 often keeps its old declaration, so that counts only where UTF-8 fails.
  const encoding =
    text.includes('\ufffd') && /encoding\s*=\s*["']((?!utf)[\w-]+)/i.exec(DECLARATION.exec(text)?.[0] ?? '')?.[1];
  try {
    return (encoding ? new TextDecoder(encoding).decode(bytes) : text).replace(DECLARATION, '');
  } catch {
    throw damagedFile(name, `its encoding, ${encoding}, is unknown`);
  }
}

/** Nothing for a share, or for what is no length. */
function pixelsIn(length = ''): number | undefined {
  const [, count, unit] = /^([\d.+-]+(?:e[+-]?\d+)?)([a-z]*)$/.exec(length.trim().toLowerCase()) ?? [];
  const pixels = Number(count) * (PIXELS_PER_UNIT.get(unit) ?? Number.NaN);
  return Number.isFinite(pixels) ? pixels : undefined;
}

function sizeOfViewBox(viewBox = ''): Size | undefined {
  const [, , width, height] = viewBox
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  return width > 0 && height > 0 && Number.isFinite(width * height) ? { width, height } : undefined;
}

/** Gives nothing for a file that is no SVG. */
export function readSvg(bytes: Uint8Array, name: string): SvgDocument | undefined {
  const text = textOf(bytes, name);
  let at = 0;
  for (let part = matchAt(PROLOG_PART, text, at); part; part = matchAt(PROLOG_PART, text, at)) at += part[0].length;
  const root = matchAt(ROOT_NAME, text, at);
  if (!root) return undefined;
  at += root[0].length;
  const before = text.slice(0, at);
  // The values keep their quotes.
  const attributes = new Map<string, string>();
  for (let found = matchAt(ATTRIBUTE, text, at); found; found = matchAt(ATTRIBUTE, text, at)) {
    attributes.set(found[1], found[2]);
    at += found[0].length;
  }
  const attribute = (key: string): string | undefined => attributes.get(key)?.slice(1, -1);

  const viewBox = sizeOfViewBox(attribute('viewBox'));
  const [givenWidth, givenHeight] = [pixelsIn(attribute('width')), pixelsIn(attribute('height'))];
  const natural = viewBox ?? DEFAULT_SIZE;
  const scale = viewBox
    ? givenWidth
      ? givenWidth / viewBox.width
      : (givenHeight ?? viewBox.height) / viewBox.height
    : 1;
  const [width, height] = [givenWidth ?? scale * natural.width, givenHeight ?? scale * natural.height];
  if (!(width > 0 && height > 0 && Number.isFinite(width * height)))
    throw damagedFile(name, `expected a size over 0, got ${width}×${height}`);

  function sized(size: Size): string {
    const written = new Map(attributes);
    for (const [key, address] of Object.entries(NAMESPACES)) if (!written.has(key)) written.set(key, `"${address}"`);
    if (!viewBox) written.set('viewBox', `"0 0 ${width} ${height}"`);
    written.set('width', `"${size.width}"`).set('height', `"${size.height}"`);
    // A style, here or in a sheet, would outrank those.
    const [quote, style] = [attributes.get('style')?.[0] ?? '"', attribute('style') ?? ''];
    written.set('style', `${quote}${style};width:${size.width}px!important;height:${size.height}px!important${quote}`);
    return before + Array.from(written, ([key, value]) => ` ${key}=${value}`).join('') + text.slice(at);
  }
  return { width, height, sized };
}
