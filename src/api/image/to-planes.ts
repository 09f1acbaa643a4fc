import { type Abortable, signalParameter } from '../../core/async/abort.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { planeTypes } from '../../kernels/io/planes/layouts.js';
import { storePlanes } from '../../kernels/io/planes/store-planes.js';
import { flattenOnto } from '../../kernels/layers/flatten.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { type ColorTags, parseTags, spaceOfTags } from './plane-colors.js';
import {
  asBytes,
  BYTES,
  codingOf,
  describePlanes,
  FORMAT,
  lengthOf,
  type Planes,
  type PlanesFormat,
  planeIn,
  SITING,
  tightLayout,
  untouched,
} from './plane-io.js';

export interface PlanesOptions extends Abortable, Pick<Planes, 'chromaSiting'> {
  /** By default `I420`. */
  format?: PlanesFormat;
  /** The primaries and the transfer are by default the image's own. */
  colorSpace?: ColorTags | null;
  /** Memory to fill from its start, which is quicker than fresh memory. */
  into?: ArrayBufferView | ArrayBufferLike;
}

const PLANES_OPTIONS = {
  format: FORMAT.default('I420'),
  colorSpace: satisfying('tags', '', () => true).optional(),
  chromaSiting: SITING,
  into: BYTES.optional(),
  signal: signalParameter,
};

export function preparePlanes(session: Session, image: ImageNode, options: unknown): PreparedRequest<Planes> {
  const { format, colorSpace, chromaSiting, into, signal } = parseOptions('planes', PLANES_OPTIONS, options);
  const { width, height } = image.type;
  const tags = parseTags('planes', colorSpace, height, image.type.colorSpace as ColorSpace);
  const coding = codingOf(format, tags, chromaSiting);
  const types = planeTypes(image.type, coding);
  const [layout, length] = [tightLayout(types), lengthOf(types)];
  if (into && into.byteLength < length) {
    const expected = `at least ${length} for ${describePlanes(image.type, format)}`;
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
