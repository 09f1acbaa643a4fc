import type { Sharp, Metadata as SharpHeader } from 'sharp';
import { allocatePixels, expandToRgba } from '../../core/channels.js';
import { KilnError } from '../../core/errors.js';
import type { Channels } from '../../core/layout.js';
import { bytesOf } from '../../core/memory.js';
import { checkPixelCount, isOpaque, type Picture, type PixelFormat, pixelArray } from '../../core/pixels.js';
import { checkClaim, damagedFile } from '../../formats/file-checks.js';
import type { FileHeader } from '../../formats/header.js';
import { hasEndMarker, withEndMarker, withJunkAfterData } from '../../formats/jpeg/irregular.js';
import type { Outline } from '../../formats/readers.js';
import { claimOf } from '../../formats/signatures.js';
import type { DecoderSettings, LoadedFile } from '../../runtime/codecs.js';
import { loadSharp } from './load-sharp.js';
import { convertYcbcr, divideByAlpha, replaceAlpha, rgbOfInks, stretch } from './samples.js';
import { SHRINKING_FORMATS, shrunkSize } from './shrinking.js';
import { type SharpSource, sourceOf } from './sources.js';

const DEPTH_OF_FORMAT = { u8: 'uchar', u16: 'ushort', f32: 'float' } as const;
/** Those of deep TIFF files whose values are no levels of red, green and blue. */
const ABSOLUTE_SPACES = ['lab', 'labs', 'xyz'];

/** A source, and what sharp makes of its header. */
interface Examined extends SharpSource {
  readonly found: SharpHeader;
}

const firstPages = new WeakMap<LoadedFile, Promise<Examined>>();

/** The first page's is read once, since a batch asks for it before it decodes. */
export function examine(file: LoadedFile, format: string, page = 0): Promise<Examined> {
  async function read(): Promise<Examined> {
    const source = sourceOf(file.bytes, format, page);
    return {
      ...source,
      found: await (await loadSharp())(source.bytes, { ...source.options, failOn: 'none' }).metadata(),
    };
  }
  const examined = (page === 0 && firstPages.get(file)) || read();
  if (page === 0) firstPages.set(file, examined);
  return examined;
}

/** Node keeps every file's metadata. */
export function needsHeader(): boolean {
  return true;
}

export async function decode(file: LoadedFile, format: string, settings: DecoderSettings): Promise<Picture> {
  const { maxPixels, partial, page, warn } = settings;
  const fail = (error: unknown): never => {
    throw error instanceof KilnError ? error : new Error(causeOf(error), { cause: error });
  };
  const source = await examine(file, format, page).catch(fail);
  // Junk in a header hides the size from the check that every file has had.
  const claim = source.bytes !== file.bytes && !partial && claimOf(source.bytes, format);
  if (claim) checkClaim(file.name, claim, source.bytes.length, maxPixels);
  checkPixelCount(file.name, source.found.width, source.found.height, maxPixels);

  const read = (bytes: Uint8Array, failOn = source.options.failOn): Promise<Picture> =>
    pictureOf({ ...source, bytes, options: { ...source.options, failOn } }, file.name, settings);
  if (partial) return read(source.bytes, 'none').catch(fail);
  return read(source.bytes)
    .catch(async (error: unknown) => {
      if (format !== 'jpeg' || error instanceof KilnError) throw error;
      if (!hasEndMarker(source.bytes)) return read(withEndMarker(source.bytes) ?? fail(error)).catch(() => fail(error));
      const [plain, padded] = await Promise.all(
        [source.bytes, withJunkAfterData(source.bytes)].map((it) => read(it, 'error')),
      );
      if (Buffer.compare(bytesOf(plain.data), bytesOf(padded.data)) !== 0)
        throw damagedFile(file.name, 'its data ends before its picture does');
      warn?.('has every pixel, but is irregular in a way that damage can cause too');
      return plain;
    })
    .catch(fail);
}

/** sharp's messages name its own settings and its libraries' functions, and call a file that it cannot parse unsupported. */
function causeOf(error: unknown): string {
  const lines = String((error as Error).message).split('\n');
  const cause = lines.find((line) => !/failOn|unlimited|limitInput|unsupported image format/.test(line));
  return cause?.replace(/^(Input buffer has corrupt header: ?)?(\w+: )*/, '') || 'its header is missing or unreadable';
}

async function pictureOf(
  { bytes, options, found }: Examined,
  name: string,
  settings: DecoderSettings,
): Promise<Picture> {
  const { shrinkTo, colors = 'srgb' } = settings;
  const header = settings.header as FileHeader;
  const sharp = await loadSharp();
  if (header.model === 'unknown' && found.channels > 1) throw new Error('its colours are of an unknown kind');
  const isInks = found.space === 'cmyk';
  const stored = pixelFormatOf(found, name);
  // A profile takes inks to 8 bits.
  const format = isInks && colors === 'display-p3' ? 'u8' : stored;
  const size =
    shrinkTo && SHRINKING_FORMATS.includes(found.format) ? shrunkSize(found.autoOrient, shrinkTo) : found.autoOrient;
  const open = (ignoreIcc: boolean): Sharp => {
    const image = sharp(bytes, { ...options, ignoreIcc });
    return size === found.autoOrient ? image : image.resize(size.width, size.height, { fit: 'fill' });
  };
  const unconverted = (): Sharp =>
    (isInks ? open(true).pipelineColourspace('cmyk') : open(true)).toColourspace(found.space);

  const isByProfile = colors !== 'stored' && found.hasProfile && format !== 'f32';
  // On its way in, sharp takes 8 bits to sRGB, 16 to Display P3, and a deep grey nowhere. Anything else is done last.
  const convertsLast = isByProfile && (colors === 'display-p3' || (stored === 'u16' && !isInks));
  const image =
    convertsLast || format === 'f32' || (isInks && !isByProfile)
      ? unconverted()
      : open(!isByProfile).toColourspace(format === 'u8' ? 'srgb' : 'rgb16');
  if (convertsLast) image.withIccProfile(colors === 'srgb' ? 'srgb' : 'p3', { attach: false });
  if (found.channels === 1 && format !== 'f32') image.extractChannel(0);

  const { data: raw, info } = await image.raw({ depth: DEPTH_OF_FORMAT[format] }).toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  let [data, channels] = [pixelArray(format, raw), info.channels as number];
  if (isInks && !isByProfile) [data, channels] = [rgbOfInks(data, channels), channels - 1];
  if (channels > 4) throw new Error(`it has ${channels} channels`);
  // sharp gives a grey of floats without its alpha.
  const lacksAlpha = found.hasAlpha && channels === 1;
  if (channels === 2 || lacksAlpha) {
    [data, channels] = [
      expandToRgba(
        { width, height, channels: channels as 1 | 2, pitch: channels * width, data },
        allocatePixels(format, width * height),
      ),
      4,
    ];
  }
  // Nor does it scale alpha along with these other colours.
  if (found.hasAlpha && (lacksAlpha || found.space === 'labs' || (isInks && isByProfile && stored === 'u16'))) {
    const plane = await unconverted()
      .extractChannel((found.channels - 1) as 3)
      .raw({ depth: found.depth })
      .toBuffer();
    replaceAlpha(data, pixelArray(stored, plane));
  }
  const picture = {
    width,
    height,
    channels: channels as Channels,
    data,
    opaque: true,
    gray: found.channels <= 2 || channels === 1,
  };
  correct(picture, header, found);
  return { ...picture, opaque: channels < 4 || isOpaque(data), colorSpace: isByProfile ? colors : 'srgb' };
}

function correct(
  picture: Picture,
  { model, isLimitedGray, isPremultiplied }: FileHeader,
  { format, bitsPerSample = 16 }: SharpHeader,
): void {
  const { data, channels } = picture;
  const isDeep = data instanceof Uint16Array;
  const isColor = (i: number): boolean => channels < 4 || i % 4 < 3;
  if (model === 'ycbcr' && channels >= 3) convertYcbcr(picture);
  if (isLimitedGray) stretch(data, isDeep ? 16 << 8 : 16, isDeep ? 235 << 8 : 235, isColor);
  // sharp only shifts 10 and 12 bits up, which leaves white a little grey and a solid alpha a little clear.
  if (format === 'heif' && isDeep)
    stretch(data, 0, 2 ** 16 - 2 ** (16 - bitsPerSample), (i) => !isLimitedGray || !isColor(i));
  if (isPremultiplied && channels === 4) divideByAlpha(data);
}

/** What a file is decoded to, upright. */
export function outlineOf(found: SharpHeader, name: string): Outline {
  return {
    ...found.autoOrient,
    format: pixelFormatOf(found, name),
    channels: found.hasAlpha ? 4 : found.channels === 1 ? 1 : 3,
  };
}

function pixelFormatOf({ depth, space }: SharpHeader, name: string): PixelFormat {
  if (depth === 'uchar') return 'u8';
  if (depth === 'ushort' || ABSOLUTE_SPACES.includes(space)) return 'u16';
  if ((depth === 'float' || depth === 'double') && space !== 'cmyk') return 'f32';
  const expected = 'unsigned values of up to 16 bits, or floats of grey or RGB';
  throw new KilnError('unsupported-format', `${name}: expected ${expected}, got ${depth} values of ${space}`);
}
