// Video's frames as decoders give them and encoders take them: planes of luma and chroma in one buffer.
import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { type ColorSpace, isHdr, SPACES } from '../../core/color-spaces.js';
import { show } from '../../core/errors.js';
import { pixelBytes } from '../../core/layout.js';
import { bytesOf, copyRows } from '../../core/memory.js';
import { boolean, choice, invalidParameter, parseOptions, parseParameter, satisfying } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import { hostBytes, type ImageType } from '../../graph/types.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { CHROMA_SITINGS, planeTypes, YUV_LAYOUTS, type YuvCoding } from '../../kernels/io/planes/layouts.js';
import { loadPlanes } from '../../kernels/io/planes/load-planes.js';
import { storePlanes } from '../../kernels/io/planes/store-planes.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { READING_OPTIONS } from '../files/opening.js';
import { checkSize, invalidPixels } from './pixel-io.js';
import { type ColorTags, MATRICES, type PlanesColorSpace, parseTags, spaceOfTags } from './plane-colors.js';

export type PlanesFormat = keyof typeof YUV_LAYOUTS;

/** Where a plane lies in the buffer, in bytes. */
export interface PlanePlacement {
  offset: number;
  stride: number;
}

/** A frame as planes of luma and chroma. It is also what `new VideoFrame()` takes, with its coded size and a time. */
export interface Planes {
  width: number;
  height: number;
  format: PlanesFormat;
  data: Uint8Array<ArrayBuffer>;
  layout: PlanePlacement[];
  colorSpace: PlanesColorSpace;
  /** Left out for `left`. */
  chromaSiting?: (typeof CHROMA_SITINGS)[number];
}

export interface PlaneSource extends Readonly<Pick<Planes, 'width' | 'height' | 'format' | 'chromaSiting'>> {
  readonly data: ArrayBufferView | ArrayBufferLike;
  /** By default the planes follow each other, with no padding. */
  readonly layout?: readonly Readonly<PlanePlacement>[];
  readonly colorSpace?: ColorTags | null;
}

export interface FromPlanesOptions {
  /** With false, unpadded planes are used where they lie, and must not change while the image is in use. */
  copy?: boolean;
  /** The space to convert to; by default `srgb`. With `keep`, it is the one that the tags name. */
  colorSpace?: ColorSpace | 'keep';
}

export interface PlanesOptions extends Abortable, Pick<Planes, 'chromaSiting'> {
  /** By default `I420`. */
  format?: PlanesFormat;
  /** The primaries and the transfer are by default the image's own. */
  colorSpace?: ColorTags | null;
  /** Memory to fill from its start, which is quicker than fresh memory. */
  into?: ArrayBufferView | ArrayBufferLike;
}

const FORMAT = choice(Object.keys(YUV_LAYOUTS) as PlanesFormat[]);
const SITING = choice(CHROMA_SITINGS).default('left');
const BYTES = satisfying<PlaneSource['data']>(
  'bytes',
  'a typed array or an ArrayBuffer',
  (it) => ArrayBuffer.isView(it) || /ArrayBuffer]$/.test(Object.prototype.toString.call(it)),
);

const FROM_PLANES_OPTIONS = { copy: boolean().default(true), colorSpace: READING_OPTIONS.colorSpace };

const PLANES_OPTIONS = {
  format: FORMAT.default('I420'),
  colorSpace: satisfying('tags', '', () => true).optional(),
  chromaSiting: SITING,
  into: BYTES.optional(),
  signal: signalParameter,
};

/** The planes of images that no step has touched, which can go out again as they came. */
const untouched = new WeakMap<ImageNode, { readonly coding: YuvCoding; readonly planes: readonly ImageNode[] }>();

export function nodeOfPlanes(session: Session, source: PlaneSource, options: unknown): ImageNode {
  const { copy, colorSpace: wanted } = parseOptions('fromPlanes', FROM_PLANES_OPTIONS, options);
  const size = checkSize('fromPlanes', source, '{ width, height, format, data }', session.settings.maxPixels);
  const format = parseParameter('fromPlanes', 'format', FORMAT, source.format);
  const bytes = asBytes(parseParameter('fromPlanes', 'data', BYTES, source.data));
  const tags = parseTags('fromPlanes', source.colorSpace, size.height, 'srgb');
  const coding = codingOf(format, tags, parseParameter('fromPlanes', 'chromaSiting', SITING, source.chromaSiting));
  const types = planeTypes(size, coding);
  const tight = tightLayout(types);
  const layout = checkLayout(source.layout ?? tight, types, bytes.length, describe(size, format));

  const staysPut = !copy && layout.every(({ stride }, i) => stride === tight[i].stride);
  const own = staysPut ? bytes : session.allocateInternal(lengthOf(types));
  const planes = types.map((type, i) => {
    const plane = planeIn(own, (staysPut ? layout : tight)[i], type);
    const [from, pitch] = [{ bytes: bytes.subarray(layout[i].offset), pitch: layout[i].stride }, tight[i].stride];
    if (!staysPut) copyRows(from, { bytes: plane, pitch }, pitch, type.height);
    return sourceNode(type, plane);
  });
  // Standard range is taken as sRGB whatever its primaries are, as FFmpeg takes it, unless another space is asked for.
  const tagged = spaceOfTags(tags);
  const space = wanted === 'srgb' && !isHdr(SPACES[tagged]) ? 'srgb' : tagged;
  const image = loadPlanes(planes, coding, space);
  untouched.set(image, { coding, planes });
  return convertColors(image, wanted === 'keep' ? space : wanted);
}

export function preparePlanes(session: Session, image: ImageNode, options: unknown): PreparedRequest<Planes> {
  const { format, colorSpace, chromaSiting, into, signal } = parseOptions('planes', PLANES_OPTIONS, options);
  const { width, height } = image.type;
  const tags = parseTags('planes', colorSpace, height, image.type.colorSpace as ColorSpace);
  const coding = codingOf(format, tags, chromaSiting);
  const types = planeTypes(image.type, coding);
  const [layout, length] = [tightLayout(types), lengthOf(types)];
  if (into && into.byteLength < length) {
    const expected = `at least ${length} for ${describe(image.type, format)}`;
    throw invalidParameter('planes', 'the bytes of into', expected, into.byteLength);
  }
  const data = (into ? asBytes(into).subarray(0, length) : session.allocate(length)) as Planes['data'];
  const opaque = flattenOnto(convertColors(image, spaceOfTags(tags)), [0, 0, 0, 1]);
  const known = untouched.get(opaque);
  const isSame = known && JSON.stringify(known.coding) === JSON.stringify(coding);
  const planes = isSame ? known.planes : storePlanes(opaque, coding);
  return {
    targets: planes.map((node, i) => ({ node, into: planeIn(data, layout[i], types[i]) })),
    signal,
    finish: () => ({
      width,
      height,
      format,
      data,
      layout,
      colorSpace: tags,
      ...(coding.isCentered && { chromaSiting }),
    }),
  };
}

function codingOf(format: PlanesFormat, { matrix, fullRange }: PlanesColorSpace, siting: string): YuvCoding {
  const layout = YUV_LAYOUTS[format];
  return { ...layout, weights: MATRICES[matrix], fullRange, isCentered: siting === 'center' && layout.shiftX > 0 };
}

function asBytes(data: PlaneSource['data']): Uint8Array {
  return ArrayBuffer.isView(data) ? bytesOf(data) : new Uint8Array(data);
}

function lengthOf(types: readonly ImageType[]): number {
  return types.reduce((total, type) => total + hostBytes(type), 0);
}

function tightLayout(types: readonly ImageType[]): PlanePlacement[] {
  return types.map((type, i) => ({ offset: lengthOf(types.slice(0, i)), stride: type.width * pixelBytes(type) }));
}

function planeIn(bytes: Uint8Array, { offset }: PlanePlacement, type: ImageType): Uint8Array {
  return bytes.subarray(offset, offset + hostBytes(type));
}

function describe({ width, height }: Size, format: PlanesFormat): string {
  return `${width}×${height} ${format}`;
}

function checkLayout(layout: unknown, types: readonly ImageType[], byteLength: number, what: string): PlanePlacement[] {
  const fail = (name: string, expected: string, got: unknown): never => {
    throw invalidPixels(`${name} must be ${expected} for ${what}, got ${show(got)}`, 'fromPlanes');
  };
  if (!Array.isArray(layout) || layout.length !== types.length) {
    return fail('layout', `${types.length} times { offset, stride }`, layout);
  }
  const ends = types.map((type, i) => {
    const { offset, stride } = layout[i] ?? {};
    const rowBytes = type.width * pixelBytes(type);
    if (!Number.isInteger(offset) || offset < 0) fail(`layout[${i}].offset`, 'a whole number from 0 up', offset);
    if (!Number.isInteger(stride) || stride < rowBytes) {
      fail(`layout[${i}].stride`, `a whole number from ${rowBytes} up`, stride);
    }
    return offset + stride * (type.height - 1) + rowBytes;
  });
  if (byteLength < Math.max(...ends)) fail('the bytes of data', `at least ${Math.max(...ends)}`, byteLength);
  return layout;
}
