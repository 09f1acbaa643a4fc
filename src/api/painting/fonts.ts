// Loads font files, and finds out what a renderer would put in the place of a font or a letter without a word.
import { asKilnError, KilnError, show } from '../../core/errors.js';
import { checkFont } from '../../formats/font.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import { type Font, GENERIC_FAMILIES, type Ink, type TextPainter } from '../../runtime/painters.js';

/** Neither platform can forget a font, so each is added once, under a name that comes from its content. */
const addedFonts = new Map<string, Promise<void>>();

/** Two 32-bit hashes of the FNV kind. A page that is not secure has no `crypto.subtle`. */
function hashOf(bytes: Uint8Array): string {
  let [first, second] = [0x811c9dc5, bytes.length];
  for (let i = 0; i < bytes.length; i++) {
    first = Math.imul(first ^ bytes[i], 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ bytes[i], 0x85ebca6b);
  }
  return `${first >>> 0}x${second >>> 0}`;
}

/** The name of a family that is this file's font and no other. */
export async function familyOfFile(painter: TextPainter, { bytes, name }: LoadedFile): Promise<string> {
  checkFont(bytes, name);
  const family = `Kiln${hashOf(bytes)}`;
  const added = addedFonts.get(family) ?? painter.addFont(bytes, family);
  addedFonts.set(family, added);
  await added.catch((error: unknown) => {
    addedFonts.delete(family);
    throw asKilnError(error, 'damaged-file', `cannot load the font in ${name}`);
  });
  return family;
}

/** Large enough to tell a letter from a box. */
const PROBE_SIZE = 24;
/** Code points that no font has. A renderer's box for those past U+FFFF is wider. */
const [UNASSIGNED, UNASSIGNED_ASTRAL] = ['\u0378', '\u{5fffd}'];
/** Each probe draws a letter, so only one is tried from each block of this many code points. */
const BLOCK = 128;
const MOST_PROBES = 32;

/** The height of some ink, and its top row. The boxes for two lacking letters differ only in the digits inside. */
function outlineOf({ width, height, data }: Ink): string {
  const rows = Array.from({ length: height }, (_, y) => data.subarray(4 * y * width, 4 * (y + 1) * width));
  const inked = rows.map((row) => row.filter((level, i) => i % 4 === 3 && level > 0)).filter((row) => row.length > 0);
  return `${inked.length}:${inked[0]}`;
}

/** Those of some letters that come out as boxes. */
async function lackingAmong(painter: TextPainter, font: Font, letters: string[]): Promise<string[]> {
  const outline = async (text: string): Promise<string> => outlineOf(await painter.draw({ text }, font, [0, 0, 0, 1]));
  const [box, wideBox, ...outlines] = await Promise.all([UNASSIGNED, UNASSIGNED_ASTRAL, ...letters].map(outline));
  return letters.filter((_, i) => outlines[i] === box || outlines[i] === wideBox);
}

/** Whether the families make no difference to some text, whichever font stands behind them. */
async function isUnused(painter: TextPainter, font: Font, text: string): Promise<boolean> {
  for (const fallback of ['monospace', 'serif']) {
    const widthIn = (families: string[]): Promise<number> => painter.measure({ text }, { ...font, families });
    if ((await widthIn([...font.families, fallback])) !== (await widthIn([fallback]))) return false;
  }
  return true;
}

export async function requireAnyFont(painter: TextPainter): Promise<void> {
  const font = { families: ['sans-serif'], size: PROBE_SIZE, bold: false, italic: false };
  if ((await lackingAmong(painter, font, ['x'])).length === 0) return;
  const advice = 'install one, such as fonts-dejavu-core on Debian, or give a fontFile';
  throw new KilnError('file-not-found', `fromText: this machine has no font; ${advice}`);
}

/** Words for letters that no font has, or for a font, called `name`, that draws none of the text. */
export async function findSubstitution(
  painter: TextPainter,
  font: Font,
  name: string,
  text: string,
): Promise<string | undefined> {
  const probe = { ...font, size: PROBE_SIZE };
  const letters = text.match(/[\p{L}\p{N}\p{Emoji_Presentation}]/gu);
  if (!letters) return undefined;
  const byBlock = new Map(letters.map((it) => [Math.floor((it.codePointAt(0) as number) / BLOCK), it]));
  const lacking = await lackingAmong(painter, probe, [...byBlock.values()].slice(0, MOST_PROBES));
  if (lacking.length > 0)
    return `no font has letters such as ${show(lacking.join(''))}, so they are boxes; install one, or give a fontFile`;
  const isGeneric = font.families.some((it) => GENERIC_FAMILIES.includes(it.toLowerCase()));
  if (isGeneric || !(await isUnused(painter, probe, letters.slice(0, MOST_PROBES).join('')))) return undefined;
  return `the font ${name} is not installed, or has none of the text's letters, so another is used`;
}
