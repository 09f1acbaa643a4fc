import { type ColorSpace, isHdr, SPACES } from '../../core/color-spaces.js';
import { show } from '../../core/errors.js';
import { pixelBytes } from '../../core/layout.js';
import { copyRows } from '../../core/memory.js';
import { boolean, parseOptions, parseParameter } from '../../core/parameters.js';
import { type ImageNode, sourceNode } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { planeTypes } from '../../kernels/io/planes/layouts.js';
import { loadPlanes } from '../../kernels/io/planes/load-planes.js';
import type { Session } from '../../runtime/session.js';
import { checkSize, invalidPixels, WANTED_SPACE } from './pixel-io.js';
import { type ColorTags, parseTags, spaceOfTags } from './plane-colors.js';
import {
  asBytes,
  BYTES,
  codingOf,
  describePlanes,
  FORMAT,
  lengthOf,
  type PlanePlacement,
  type Planes,
  planeIn,
  SITING,
  tightLayout,
  untouched,
} from './plane-io.js';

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

const FROM_PLANES_OPTIONS = { copy: boolean().default(true), colorSpace: WANTED_SPACE };

export function nodeOfPlanes(session: Session, source: PlaneSource, options: unknown): ImageNode {
  const { copy, colorSpace: wanted } = parseOptions('fromPlanes', FROM_PLANES_OPTIONS, options);
  const size = checkSize('fromPlanes', source, '{ width, height, format, data }', session.settings.maxPixels);
  const format = parseParameter('fromPlanes', 'format', FORMAT, source.format);
  const bytes = asBytes(parseParameter('fromPlanes', 'data', BYTES, source.data));
  const tags = parseTags('fromPlanes', source.colorSpace, size.height, 'srgb');
  const coding = codingOf(format, tags, parseParameter('fromPlanes', 'chromaSiting', SITING, source.chromaSiting));
  const types = planeTypes(size, coding);
  const tight = tightLayout(types);
  const layout = checkLayout(source.layout ?? tight, types, bytes.length, describePlanes(size, format));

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
