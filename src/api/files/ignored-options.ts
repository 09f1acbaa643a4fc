import { CAPACITIES, FILE_FORMATS, type FileFormat } from '../../formats/file-formats.js';
import type { EncodeSettings, MetadataKind } from './encode-options.js';

const TAGGED = FILE_FORMATS.filter((format) => CAPACITIES[format].profile);

export const FORMATS_OF_METADATA: Readonly<Record<MetadataKind, readonly FileFormat[]>> = {
  exif: TAGGED,
  location: TAGGED,
  xmp: TAGGED,
  iptc: ['jpeg', 'tiff'],
  density: [...TAGGED, 'bmp'],
};

type Settings = Partial<EncodeSettings & { repeats: number }>;

/** Those that are left out, such as `lossless`, are either honoured or refused. */
const FORMATS_OF_OPTION: Readonly<Partial<Record<keyof Settings, readonly FileFormat[]>>> = {
  quality: ['jpeg', 'webp', 'avif', 'gif'],
  progressive: ['jpeg', 'png'],
  colors: ['png', 'gif'],
  dither: ['png', 'gif'],
  effort: ['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif'],
  chromaSubsampling: ['jpeg', 'avif'],
  background: ['jpeg', 'ppm', 'pgm'],
  copyright: TAGGED,
  artist: TAGGED,
  density: FORMATS_OF_METADATA.density,
  repeats: ['gif', 'webp'],
};

/** A warning for each option that asks for something which will not be done. `lacking` are those that the platform has not. */
export function ignoredOptions(format: string, settings: Settings, lacking: readonly string[] = []): string[] {
  const { keepMetadata, lossless, colors, chromaSubsampling } = settings;
  const elsewhere = (formats: readonly string[]): string | undefined =>
    formats.includes(format) ? undefined : `it is for ${formats.join(', ')}, and not for ${format}`;

  function reasonAgainst(name: keyof Settings, formats: readonly string[]): string | undefined {
    // That is all that lossy WebP has.
    if (name === 'chromaSubsampling' && format === 'webp' && chromaSubsampling === (lossless ? '4:4:4' : '4:2:0'))
      return undefined;
    if (!formats.includes(format)) return elsewhere(formats);
    if (lacking.includes(name) && format !== 'gif') return `a browser's ${format} encoder has no such setting`;
    if (lossless && (name === 'quality' || (name === 'chromaSubsampling' && chromaSubsampling === '4:2:0')))
      return 'the file is lossless';
    return name === 'dither' && format === 'png' && !colors ? 'a PNG is dithered only with colors' : undefined;
  }

  const options = Object.entries(FORMATS_OF_OPTION) as [keyof Settings, readonly FileFormat[]][];
  const asked = options.filter(
    ([name]) =>
      settings[name] !== undefined && settings[name] !== false && !(name === 'dither' && settings.dither === 0),
  );
  const kinds =
    keepMetadata === true
      ? [['keepMetadata', FORMATS_OF_METADATA.density] as const]
      : (keepMetadata || []).map((kind) => [`keepMetadata's ${kind}`, FORMATS_OF_METADATA[kind]] as const);
  return [
    ...asked.map(([name, formats]) => [name, reasonAgainst(name, formats)]),
    ...kinds.map(([name, formats]) => [name, elsewhere(formats)]),
  ]
    .filter(([, reason]) => reason)
    .map(([name, reason]) => `${name} is ignored: ${reason}`);
}

export const NOT_LOSSLESS = 'lossless is ignored: the picture has more colours than its palette holds';
