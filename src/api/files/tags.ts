// What a saved file holds beside its pixels.
import type { Pixels } from '../../core/pixels.js';
import { HDR_CODE_POINTS } from '../../formats/color/code-points.js';
import { profileOf } from '../../formats/color/write-profile.js';
import type { FileFormat } from '../../formats/file-formats.js';
import type { Metadata, Tags } from '../../formats/header.js';
import { editExif } from '../../formats/metadata/exif.js';
import { editIptc } from '../../formats/metadata/iptc.js';
import { editXmp } from '../../formats/metadata/xmp.js';
import type { EncodeSettings, MetadataKind } from './encode-options.js';

const USUAL_KINDS: readonly MetadataKind[] = ['exif', 'location', 'xmp', 'density'];
/** These have no place for a density but EXIF. */
const DENSITY_IN_EXIF: readonly FileFormat[] = ['webp', 'avif'];

const profiles = new Map<string, Uint8Array>();

export function tagsFor(
  { width, height, colorSpace = 'srgb' }: Omit<Pixels, 'data'>,
  format: FileFormat,
  settings: EncodeSettings,
  old: Metadata = {},
): Tags {
  const { keepMetadata, copyright, artist } = settings;
  const kinds = keepMetadata === true ? USUAL_KINDS : keepMetadata || [];
  const [keepsRest, keepsLocation, isSrgb] = [
    kinds.includes('exif'),
    kinds.includes('location'),
    colorSpace === 'srgb',
  ];
  const density = settings.density ?? (kinds.includes('density') ? old.density : undefined);
  const edit = { width, height, keepsRest, keepsLocation, isSrgb, copyright, artist };
  const exifWith = (own?: Tags['density']): Uint8Array | undefined =>
    editExif(keepsRest || keepsLocation ? old.exif : undefined, { ...edit, density: own });
  const exif = exifWith();
  if (!isSrgb && !profiles.has(colorSpace)) profiles.set(colorSpace, profileOf(colorSpace));
  return {
    exif: density && (exif || DENSITY_IN_EXIF.includes(format)) ? exifWith(density) : exif,
    xmp: kinds.includes('xmp') && old.xmp ? editXmp(old.xmp, edit) : undefined,
    iptc: kinds.includes('iptc') && old.iptc ? editIptc(old.iptc, edit) : undefined,
    density,
    profile: profiles.get(colorSpace),
    codePoints: HDR_CODE_POINTS[colorSpace],
  };
}

export function hasAny(tags: Tags): boolean {
  return Object.values(tags).some(Boolean);
}
