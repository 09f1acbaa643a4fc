import { fromUtf8, utf8 } from '../bytes.js';
import type { ColorModel, FileHeader, Tags } from '../header.js';
import { readExif } from '../metadata/exif.js';
import {
  bytesIn,
  type Directory,
  densityIn,
  type Field,
  numberIn,
  setDensity,
  TAG,
  TYPE,
  valuesIn,
} from './directory.js';
import { isPreview, onlyPage, pagesOf, tiffOf } from './pages.js';
import { writeTiff } from './write.js';

/** The tags of a page that are EXIF's too. */
const DESCRIPTIVE: readonly number[] = [
  ...[TAG.description, TAG.make, TAG.model, TAG.software, TAG.modified],
  ...[TAG.artist, TAG.copyright, TAG.exif, TAG.gps],
];

const [PALETTE, YCBCR] = [3, 6];
/** By the photometric tag. The last two are SGI's LogL and LogLuv. */
// biome-ignore format: a table
const MODELS: Readonly<Record<number, ColorModel>> = {
  0: 'gray', 1: 'gray', 2: 'rgb', [PALETTE]: 'rgb', 4: 'gray', 5: 'cmyk', [YCBCR]: 'ycbcr', 8: 'lab', 32844: 'rgb', 32845: 'rgb',
};
const CHANNELS = { gray: 1, rgb: 3, cmyk: 4, lab: 3, ycbcr: 3, unknown: 1 };
const JPEG_COMPRESSIONS = [6, 7];
/** None, the fax codes, LZW, JPEG, Deflate twice over, PackBits and WebP. */
const USUAL_COMPRESSIONS = [1, 2, 3, 4, 5, 7, 8, 32946, 32773, 50001];
const COMPRESSION_NAMES: Readonly<Record<number, string>> = {
  6: 'old-style JPEG',
  34712: 'JPEG 2000',
  34887: 'LERC',
  34925: 'LZMA',
  50000: 'Zstandard',
};

export function readTiffHeader(bytes: Uint8Array, page: number): FileHeader {
  const file = tiffOf(bytes);
  const pages = pagesOf(file);
  const directory = pages[page] ?? new Map();
  const [width, height] = [TAG.width, TAG.height].map((tag) => numberIn(directory, tag) ?? 0);
  const descriptive = new Map([...directory].filter(([tag]) => DESCRIPTIVE.includes(tag)));
  const xmp = bytesIn(directory, TAG.xmp);
  return {
    ...{ width, height, model: modelOf(directory), bits: numberIn(directory, TAG.bits) ?? 1 },
    orientation: numberIn(directory, TAG.orientation),
    frameCount: pages.length,
    profile: bytesIn(directory, TAG.profile),
    exif: descriptive.size > 0 ? writeTiff([{ directory: descriptive }], file.isLittleEndian) : undefined,
    xmp: xmp && fromUtf8(xmp),
    iptc: iptcIn(bytes, directory),
    density: densityIn(directory),
    rarity: rarityOf(directory),
    lacksPages: file.isCutOff && pages.length > 0,
    extra: isPreview(directory) && directory.has(TAG.subDirectories) ? "a camera's raw picture" : undefined,
  };
}

/** The JPEG decoder turns YCbCr into RGB, and so does the one for subsampled chroma. */
function modelOf(directory: Directory): ColorModel {
  const photometric = numberIn(directory, TAG.photometric) ?? 1;
  const isWhole = valuesIn(directory, TAG.subsampling).join() === '1,1';
  const isConverted = !isWhole || JPEG_COMPRESSIONS.includes(numberIn(directory, TAG.compression) ?? 1);
  return photometric === YCBCR && isConverted ? 'rgb' : (MODELS[photometric] ?? 'unknown');
}

/** Photoshop calls its bytes 32-bit numbers. */
function iptcIn(bytes: Uint8Array, directory: Directory): Uint8Array | undefined {
  const { type, offset = 0, values } = (directory.get(TAG.iptc) ?? {}) as Partial<Field>;
  return values && bytes.subarray(offset, offset + values.length * (type === TYPE.long ? 4 : 1));
}

function rarityOf(directory: Directory): string | undefined {
  const [compression, samples] = [TAG.compression, TAG.samples].map((tag) => numberIn(directory, tag) ?? 1);
  const depths = [...new Set(valuesIn(directory, TAG.bits))].slice(0, 4);
  const model = modelOf(directory);
  const isPacked = model === 'gray' || numberIn(directory, TAG.photometric) === PALETTE;
  const usualDepths = [8, 16, 32, ...(isPacked ? [1, 2, 4] : [])];
  if (!USUAL_COMPRESSIONS.includes(compression))
    return `${COMPRESSION_NAMES[compression] ?? `method ${compression} of`} compression`;
  if (depths.length > 1 || !usualDepths.includes(depths[0] ?? 8)) return `values of ${depths.join(' and ')} bits`;
  if (model === 'unknown') return `colours of photometric type ${numberIn(directory, TAG.photometric)}`;
  return samples > CHANNELS[model] + 1 ? `${samples} channels` : undefined;
}

/** For a file of one page. Its encoder's made-up density goes too. */
export function tagTiff(bytes: Uint8Array, { exif, xmp, iptc, profile, density }: Tags): Uint8Array<ArrayBuffer> {
  const page = onlyPage(bytes);
  const { directory } = page;
  for (const [tag, value] of readExif(exif).directory) if (DESCRIPTIVE.includes(tag)) directory.set(tag, value);
  if (xmp) directory.set(TAG.xmp, { type: TYPE.byte, values: utf8(xmp) });
  if (iptc) directory.set(TAG.iptc, { type: TYPE.undefined, values: iptc });
  if (profile) directory.set(TAG.profile, { type: TYPE.undefined, values: profile });
  setDensity(directory, density);
  return writeTiff([page], page.isLittleEndian);
}
