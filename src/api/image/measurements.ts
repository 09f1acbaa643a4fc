import { signalParameter } from '../../core/async/abort.js';
import { FULL_SCALE } from '../../core/layout.js';
import { viewAs } from '../../core/memory.js';
import { integer, parseOptions, satisfying } from '../../core/parameters.js';
import type { BufferNode, ImageNode } from '../../graph/nodes.js';
import { momentsToArray } from '../../kernels/array/image/stats-array.js';
import { countHistogram, HISTOGRAM_CHANNELS, type HistogramChannel } from '../../kernels/histogram/count/histogram.js';
import { measureMoments, momentsIn } from '../../kernels/histogram/stats/stats.js';
import type { Compute, PreparedRequest, Session, StagedRequest } from '../../runtime/session.js';
import { type ArrayMaker, ArrayQuery } from '../array/array.js';
import type { MainColor } from '../palette/main-colors.js';

export type { HistogramChannel };

export interface HistogramOptions<Channel extends HistogramChannel = HistogramChannel> {
  /** By default red, green and blue. */
  channels?: readonly Channel[];
  /** Even parts of 0..1; by default 256. */
  bins?: number;
}

export type Histogram<Channel extends HistogramChannel = 'red' | 'green' | 'blue'> = Record<Channel, Uint32Array>;

/** In 0..1. All are 0 where every pixel is fully transparent. */
export interface ChannelStats {
  min: number;
  max: number;
  mean: number;
  /** The population's standard deviation. */
  deviation: number;
}

export interface Stats {
  red: ChannelStats;
  green: ChannelStats;
  blue: ChannelStats;
  alpha: ChannelStats;
  /** 0.2126 R + 0.7152 G + 0.0722 B, on the encoded values. */
  meanLuminance: number;
}

const HISTOGRAM_OPTIONS = {
  channels: satisfying<readonly HistogramChannel[]>(
    'list',
    `a list of one or more of ${HISTOGRAM_CHANNELS.join(', ')}`,
    (list) => Array.isArray(list) && list.length > 0 && Array.from(list).every((it) => HISTOGRAM_CHANNELS.includes(it)),
  ).default(['red', 'green', 'blue']),
  bins: integer(1, 65536).default(256),
};

interface Counts {
  readonly node: BufferNode;
  readonly channels: readonly HistogramChannel[];
  readonly bins: number;
}

export function queryHistogram(
  session: Session,
  image: ImageNode,
  options: unknown,
  arrayOf: ArrayMaker,
): ArrayQuery<Histogram<HistogramChannel>, 'u32'> {
  // Made at first use, so that bad options reject the query, and once, so that both of its forms share a pass.
  let counts: Counts | undefined;
  const counted = (): Counts => (counts ??= countsFor(image, options));
  return new ArrayQuery(
    () => session.request('histogram', () => prepareHistogram(counted())),
    () => arrayOf(session, { type: 'u32', elements: counted().node }),
  );
}

function countsFor(image: ImageNode, options: unknown): Counts {
  const { channels: wanted, bins } = parseOptions('histogram', HISTOGRAM_OPTIONS, options);
  const channels = HISTOGRAM_CHANNELS.filter((name) => wanted.includes(name));
  return { node: countHistogram(image, channels, bins), channels, bins };
}

function prepareHistogram({ node, channels, bins }: Counts): PreparedRequest<Histogram<HistogramChannel>> {
  const into = new Uint8Array(node.type.byteLength);
  const countsOf = (slot: number): Uint32Array => viewAs(Uint32Array, into).slice(slot * bins, (slot + 1) * bins);
  return {
    targets: [{ node, into }],
    finish: () =>
      Object.fromEntries(channels.map((name, slot) => [name, countsOf(slot)])) as Histogram<HistogramChannel>,
  };
}

export function queryStats(session: Session, image: ImageNode, arrayOf: ArrayMaker): ArrayQuery<Stats, 'f32'> {
  const moments = measureMoments(image);
  return new ArrayQuery(
    () => session.request('stats', () => prepareStats(image, moments)),
    () => arrayOf(session, momentsToArray(moments)),
  );
}

export function prepareStats(image: ImageNode, node: BufferNode): PreparedRequest<Stats> {
  const into = new Uint8Array(node.type.byteLength);
  const scale = FULL_SCALE[image.type.format];
  // An extreme is a stored level, so it can be given exactly.
  const exact = (value: number): number => (scale === 1 ? value : Math.round(value * scale) / scale);
  const finish = (): Stats => {
    const { least, most, mean, squares, count } = momentsIn(into);
    const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel): ChannelStats => {
      const [min, max] = [exact(least[channel]), exact(most[channel])];
      const deviation = Math.sqrt(squares[channel] / Math.max(1, count[0]));
      return { min, max, mean: Math.min(max, Math.max(min, mean[channel])), deviation };
    });
    return { red, green, blue, alpha, meanLuminance: 0.2126 * red.mean + 0.7152 * green.mean + 0.0722 * blue.mean };
  };
  return { targets: [{ node, into }], finish };
}

export function prepareMainColors(image: ImageNode, options: unknown): StagedRequest<MainColor[]> {
  const { count, signal } = parseOptions(
    'mainColors',
    { count: integer(1, 256).default(5), signal: signalParameter },
    options,
  );
  const finish = async (compute: Compute): Promise<MainColor[]> =>
    (await import('../palette/main-colors.js')).findMainColors(compute, image, count);
  return { targets: [], signal, isStaged: true, finish };
}
