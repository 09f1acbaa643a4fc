import { bigEndian, bigEndianAt, type FilePart, fromUtf8, hasText, joinParts, littleEndianAt, utf8 } from '../bytes.js';
import { CENTIMETRES_PER_INCH, densityOf, type FileHeader, type Tags } from '../header.js';
import { EXIF_PREFIX } from '../metadata/exif.js';
import { iptcInResources, resourceOfIptc } from '../metadata/iptc.js';
import { bytesIn, readTiff } from '../tiff/directory.js';
import { headerSegmentsOf, isFrame, type JpegSegment, jpegSegment, LONGEST_BODY, MARKER } from './markers.js';

/** Each kind of segment: its marker, and the text that its body starts with. */
const KINDS = {
  jfif: [MARKER.jfif, 'JFIF\0'],
  exif: [MARKER.exifOrXmp, EXIF_PREFIX],
  xmp: [MARKER.exifOrXmp, 'http://ns.adobe.com/xap/1.0/\0'],
  profile: [MARKER.profile, 'ICC_PROFILE\0'],
  pictures: [MARKER.profile, 'MPF\0'],
  gainMap: [MARKER.profile, 'urn:iso:std:iso:ts:21496'],
  photoshop: [MARKER.photoshop, 'Photoshop 3.0\0'],
} as const;
type Kind = keyof typeof KINDS;

const [INCHES, CENTIMETRES] = [1, 2];
const JPEG_LS_FRAME = 0xf7;
const MODELS = { 1: 'gray', 3: 'rgb', 4: 'cmyk' } as const;

function contentsOf(segments: readonly JpegSegment[], kind: Kind): Uint8Array[] {
  const [wanted, prefix] = KINDS[kind];
  const found = segments.filter(({ marker, body }) => marker === wanted && hasText(body, 0, prefix));
  return found.map(({ body }) => body.subarray(prefix.length));
}

export function readJpegHeader(file: Uint8Array): FileHeader {
  const segments = headerSegmentsOf(file);
  const frame = segments.find(isFrame);
  const { body = new Uint8Array() } = frame ?? {};
  const [[jfif], [exif], [xmp], resources] = (['jfif', 'exif', 'xmp', 'photoshop'] as const).map((it) =>
    contentsOf(segments, it),
  );
  // Each part of a profile starts with its number and their count.
  const profile = contentsOf(segments, 'profile').sort((a, b) => a[0] - b[0]);
  const isJpegLs = segments.some(({ marker }) => marker === JPEG_LS_FRAME);
  const unit = jfif && { [INCHES]: 1, [CENTIMETRES]: CENTIMETRES_PER_INCH }[jfif[2]];
  return {
    ...{ width: bigEndianAt(body, 3, 2), height: bigEndianAt(body, 1, 2), bits: body[0] ?? 8 },
    model: MODELS[body[5] as keyof typeof MODELS] ?? 'rgb',
    profile: profile.length > 0 ? joinParts(profile.map((part) => part.subarray(2))) : undefined,
    exif,
    xmp: xmp && fromUtf8(xmp),
    iptc: iptcInResources(joinParts(resources)),
    density: unit ? densityOf(bigEndianAt(jfif, 3, 2), bigEndianAt(jfif, 5, 2), unit) : undefined,
    rarity: frame && frame.end <= file.length ? rarityOf(frame) : isJpegLs ? 'JPEG-LS coding' : undefined,
    extra: extraOf(file, segments),
  };
}

function rarityOf({ marker, body }: JpegSegment): string | undefined {
  if (marker & 4) return 'hierarchical coding';
  if (marker % 4 === 3) return 'lossless coding';
  if (body[0] === 12) return 'values of 12 bits';
  if (body[5] === 2) return '2 channels';
  const factors = Array.from({ length: body[5] }, (_, i) => body[7 + 3 * i]);
  const [across, down] = [factors.map((it) => it >> 4), factors.map((it) => it & 15)];
  const isUneven = (axis: number[]): boolean =>
    axis.some((it) => it <= 4 && Math.max(...axis) <= 4 && Math.max(...axis) % it > 0);
  if (isUneven(across) || isUneven(down)) return 'chroma at an uneven share of the resolution';
  return marker & 8 ? 'arithmetic coding' : undefined;
}

const PICTURE_LIST = 0xb002;
const PICTURE_BYTES = 16;
const MOST_PICTURES = 8;
/** In a listed picture's type. A view is one of a panorama, or of a stereo pair. */
const [PREVIEW, ANOTHER_VIEW] = [1, 2];

/** Phones and cameras list more pictures after the first. A mere preview is no loss. */
function extraOf(file: Uint8Array, segments: readonly JpegSegment[]): string | undefined {
  const [index] = contentsOf(segments, 'pictures');
  if (!index) return undefined;
  const { directories, isLittleEndian } = readTiff(index);
  const list = (directories[0] && bytesIn(directories[0], PICTURE_LIST)) ?? new Uint8Array();
  const wordAt = (at: number): number => (isLittleEndian ? littleEndianAt : bigEndianAt)(list, at, 4);
  let hasAnother = false;
  for (let at = PICTURE_BYTES; at < Math.min(list.length, MOST_PICTURES * PICTURE_BYTES); at += PICTURE_BYTES) {
    const type = (wordAt(at) >> 16) & 0xff;
    if (type === ANOTHER_VIEW) return 'more views of its scene';
    const own = headerSegmentsOf(file.subarray(index.byteOffset - file.byteOffset + wordAt(at + 8)));
    const saysSo = contentsOf(own, 'xmp').some((packet) => /gain-?map|hdrgm/i.test(fromUtf8(packet)));
    if (saysSo || contentsOf(own, 'gainMap').length > 0) return 'an HDR gain map';
    hasAnother ||= type !== PREVIEW && own.some(isFrame);
  }
  return hasAnother ? 'another picture' : undefined;
}

/** Replaces the encoder's own tags. `tooLong` is told of each that no segment can hold, and which is left out. */
export function tagJpeg(file: Uint8Array, tags: Tags, tooLong: (kind: string) => void): Uint8Array<ArrayBuffer> {
  const { density, exif, xmp, profile, iptc } = tags;
  const segment = (kind: Kind, title: string, ...content: FilePart[]): FilePart[] => {
    const body = joinParts([KINDS[kind][1], ...content]);
    if (body.length <= LONGEST_BODY) return jpegSegment(KINDS[kind][0], body);
    tooLong(title);
    return [];
  };
  const whole = (value: number): number[] => bigEndian(Math.min(65535, Math.max(1, Math.round(value))), 2);
  const first = headerSegmentsOf(file).find(
    ({ marker }) => marker < MARKER.jfif || marker > MARKER.profile,
  ) as JpegSegment;
  return joinParts([
    [0xff, MARKER.start],
    ...(density ? segment('jfif', 'density', [1, 2, INCHES], whole(density.x), whole(density.y), [0, 0]) : []),
    ...(exif ? segment('exif', 'EXIF', exif) : []),
    ...(xmp ? segment('xmp', 'XMP', utf8(xmp)) : []),
    ...(profile ? segment('profile', 'profile', [1, 1], profile) : []),
    ...(iptc ? segment('photoshop', 'IPTC', ...resourceOfIptc(iptc)) : []),
    file.subarray(first.start),
  ]);
}
