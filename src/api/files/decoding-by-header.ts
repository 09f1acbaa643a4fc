// Decodes a file as its header directs: it settles who converts the colours, and says what is ignored or left out.
import { isHdr, SPACES } from '../../core/color-spaces.js';
import { hasCode, KilnError, reasonOf } from '../../core/errors.js';
import type { Picture } from '../../core/pixels.js';
import { colorsOf, type FileColors } from '../../formats/color/file-colors.js';
import { isCutOff } from '../../formats/cut-off.js';
import { damagedFile } from '../../formats/file-checks.js';
import type { FileHeader } from '../../formats/header.js';
import { readHeader } from '../../formats/read-header.js';
import { loadReader } from '../../formats/readers.js';
import type { Signature } from '../../formats/signatures.js';
import type { DecoderSettings, LoadedFile } from '../../runtime/codecs.js';
import type { DecodedPicture, Reading } from './decoding.js';

export async function decodeByHeader(
  { bytes, name }: LoadedFile,
  { format, title, reader }: Signature,
  reading: Reading & { maxPixels: number },
  byPlatform: (settings: DecoderSettings) => Promise<Picture>,
): Promise<DecodedPicture> {
  const header = await readHeader(bytes, format, name, reading.page);
  const found = colorsOf(header);
  const colors = reader === 'kiln' ? 'stored' : spaceForCodec(found, header, reading.colorSpace);
  const lacking = reading.page === undefined ? warningsOfLackingPages(name, header, reading.partial) : [];
  const notes: string[] = [];

  async function decode(partial: boolean): Promise<Picture> {
    if (reader === 'kiln') return (await loadReader(format)).read(bytes, name, reading.maxPixels, partial);
    return byPlatform({ ...reading, header, colors, partial, warn: (note) => notes.push(note) });
  }
  const picture = await decode(false).catch(async (error: unknown) => {
    if (!hasCode(error, 'damaged-file')) throw error;
    if (header.rarity && !isCutOff(bytes, format)) {
      const message = `${name} is ${title} with ${header.rarity}, which Kiln cannot read`;
      throw new KilnError('unsupported-format', message, { cause: error });
    }
    if (!reading.partial) throw error;
    notes.push(`${reasonOf(error).slice(name.length).trim()}; only a part of its picture may be right`);
    return decode(true).catch((again: unknown) => Promise.reject(hasCode(again, 'too-large') ? again : error));
  });

  const { frameCount = 1, extra, exif, xmp, iptc, density } = header;
  if (found.fault) notes.push(`${found.fault}, so it is taken as ${header.model === 'cmyk' ? 'plain inks' : 'sRGB'}`);
  if (frameCount > 1 && (format === 'png' || format === 'avif')) {
    const note = `is an animated ${title}, of which only the first picture can be read`;
    if (reading.strict) throw new KilnError('unsupported-format', `${name} ${note}`);
    notes.push(note);
  } else if (frameCount > 1 && reading.page === undefined) {
    notes.push(`has ${frameCount} ${format === 'tiff' ? 'pages' : 'frames'}, of which only the first is opened`);
  }
  if (extra) notes.push(`also holds ${extra}, which is left out`);
  const warnings = [...lacking, ...notes.map((note) => `${name} ${note}`)];
  // A named space goes by its name alone, since the command's head start has a copy of `SPACES` of its own.
  const { colorSpace, colorimetry } = found;
  const meaning = colors === 'stored' &&
    colorimetry && { colorSpace, colorimetry: colorimetry === SPACES[colorSpace] ? undefined : colorimetry };
  return { ...picture, ...meaning, metadata: { exif, xmp, iptc, density }, warnings };
}

/** Without `partial`, lacking pages are an error. */
export function warningsOfLackingPages(
  name: string,
  { lacksPages, frameCount }: FileHeader,
  partial = false,
): string[] {
  if (!lacksPages) return [];
  const damage = damagedFile(name, `it has more pages than the ${frameCount} that can be found`);
  if (!partial) throw damage;
  return [damage.message];
}

/**
 * A codec applies a profile of lookup tables, which Kiln does not read. It also takes 8 bits to sRGB, since that is done
 * once there, where a kernel would do it for every request.
 */
function spaceForCodec(
  { colorimetry, colorSpace, isProfiled }: FileColors,
  { bits, isPremultiplied }: FileHeader,
  wanted = 'srgb',
): DecoderSettings['colors'] {
  if (!colorimetry) return wanted === 'srgb' || colorSpace === 'srgb' ? 'srgb' : 'display-p3';
  const isWork = isProfiled && colorimetry !== SPACES.srgb && !isHdr(colorimetry);
  return isWork && wanted === 'srgb' && bits <= 8 && !isPremultiplied ? 'srgb' : 'stored';
}
