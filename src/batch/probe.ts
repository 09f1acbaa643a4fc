// What can be known of a picture before it is decoded.

import { isDeepStrictEqual } from 'node:util';
import { isAnimationFile } from '../api/animation/opening.js';
import type { LoadedFile } from '../api/files/opening.js';
import { ignore } from '../core/async/promises.js';
import type { Channels } from '../core/layout.js';
import { LruCache } from '../core/lru-cache.js';
import { parseOptions } from '../core/parameters.js';
import { areaOf, type Size } from '../core/region.js';
import { identify } from '../formats/signatures.js';
import { type ImageNode, sourceNode } from '../graph/nodes.js';
import { rgbaOf } from '../graph/types.js';
import { channelsOf, headerOf, SHRINKING_FORMATS, shrunkSize } from '../node/codecs/decode.js';
import { layOut } from '../operations/geometry/fit.js';
import { resize } from '../operations/geometry/resize.js';
import { lowerOperation } from '../operations/registry.js';
import type { Shrinking } from '../runtime/platform.js';
import type { Transform } from './instructions.js';
import type { Preset } from './preset.js';

export interface Probe {
  /** The size that will be decoded. Where no header says, it is a guess from the file's length. */
  readonly size: Size;
  readonly isDeep?: boolean;
  readonly channels?: Channels;
  readonly frames: number;
  /** What to ask the decoder for. */
  readonly shrinkTo?: Shrinking;
  /** To go before the steps. */
  readonly transform?: Transform;
}

export async function probeFile(file: LoadedFile, { firstStep, options }: Preset): Promise<Probe> {
  const { format = '', reader = '' } = identify(file.bytes) ?? {};
  // A bad header is left for the decoder to report.
  const header = reader.includes('platform') || format === 'gif' ? await headerOf(file).catch(ignore) : undefined;
  if (!header) {
    const side = Math.ceil(Math.sqrt(file.bytes.length));
    return { size: { width: side, height: side }, frames: 1 };
  }
  const frames = header.pages && isAnimationFile(file.bytes) ? header.pages : 1;
  const whole = { size: header.autoOrient, isDeep: header.depth !== 'uchar', channels: channelsOf(header), frames };
  const mayShrink = options.shrinkOnLoad && frames === 1 && SHRINKING_FORMATS.includes(format);
  if (!mayShrink || firstStep?.op !== 'resize') return whole;

  const { op: _, ...parameters } = firstStep;
  const { filter, linear, ...fitting } = parseOptions('resize', resize.parameters, parameters);
  // The decoder's shrinking mixes pixels, and not in linear light.
  if (filter === 'nearest' || linear || !(fitting.width || fitting.height)) return whole;
  const { scaled } = layOut(whole.size, fitting);
  // sharp ends a JPEG's shrinking with this same filter, so a second resampling would only cost time and sharpness.
  const shrinkTo = { ...scaled, exactly: format === 'jpeg' && filter === 'lanczos3' };
  const size = shrunkSize(whole.size, shrinkTo);
  if (areaOf(size) === areaOf(whole.size)) return whole;
  if (isDeepStrictEqual(layOut(size, fitting).scaled, scaled)) return { ...whole, size, shrinkTo };
  // The shrunk sides are rounded, so the step would come out a pixel off. This leaves it nothing to scale.
  const transform: Transform = (image) => lowerOperation(image, 'resize', { ...scaled, fit: 'fill', filter });
  return { ...whole, size, shrinkTo, transform };
}

/** An image to lower steps on, for their errors, sizes and costs. It cannot be computed. */
export function standIn(size: Size, isDeep = false, channels: Channels = 3): ImageNode {
  const type = rgbaOf(size, isDeep ? 'u16' : 'u8', { opaque: channels < 4, gray: channels === 1 });
  return sourceNode({ ...type, channels }, new Uint8Array());
}

/** The graph that a file will have, less any edits of an animation. Nothing, where the steps do not fit the picture. */
export function predictResult(
  { size, isDeep, channels, transform }: Probe,
  { transforms }: Preset,
): ImageNode | undefined {
  try {
    const onFrames = [transform, ...transforms].filter((it) => typeof it === 'function');
    return onFrames.reduce((node, next) => next(node), standIn(size, isDeep, channels));
  } catch {
    return undefined;
  }
}

const largestAreas = new WeakMap<Preset, LruCache<string, number>>();
const MOST_SIZES = 64;

/** The pixels of the input or of the result, whichever are more. Photos come in few sizes, so it is cached. */
export function largestAreaOf(probe: Probe, preset: Preset): number {
  const areas = largestAreas.get(preset) ?? new LruCache<string, number>(MOST_SIZES);
  largestAreas.set(preset, areas);
  return areas.getOrCreate(`${probe.size.width}×${probe.size.height}`, () =>
    Math.max(areaOf(probe.size), areaOf(predictResult(probe, preset)?.type ?? probe.size)),
  );
}
