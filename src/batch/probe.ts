// What can be known of a picture before it is decoded.

import { isDeepStrictEqual } from 'node:util';
import { ignore } from '../core/async/promises.js';
import { pixelBytes } from '../core/layout.js';
import { LruCache } from '../core/lru-cache.js';
import { parseOptions } from '../core/parameters.js';
import { areaOf } from '../core/region.js';
import { holdsFrames } from '../formats/file-formats.js';
import { readHeader } from '../formats/read-header.js';
import { loadReader, type Outline } from '../formats/readers.js';
import { identify, type Signature } from '../formats/signatures.js';
import { type ImageNode, sourceNode } from '../graph/nodes.js';
import { rgbaOf } from '../graph/types.js';
import { examine, outlineOf } from '../node/codecs/decode.js';
import { SHRINKING_FORMATS, shrunkSize } from '../node/codecs/shrinking.js';
import { layOut } from '../operations/geometry/fit.js';
import { resize } from '../operations/geometry/resize.js';
import { lowerOperation } from '../operations/registry.js';
import type { LoadedFile, Shrinking } from '../runtime/codecs.js';
import type { Transform } from './instructions.js';
import type { Preset } from './preset.js';

export interface Probe {
  /** What will be decoded. */
  readonly outline: Outline;
  readonly frames: number;
  /** What to ask the decoder for. */
  readonly shrinkTo?: Shrinking;
  /** In place of the preset's, where the shrinking calls for others. */
  readonly transforms?: Preset['transforms'];
}

/** A file whose header cannot be read is refused before it takes any memory. */
const UNREADABLE: Probe = { outline: { width: 1, height: 1, format: 'u8', channels: 4 }, frames: 1 };

export async function probeFile(file: LoadedFile, { firstStep, transforms, options }: Preset): Promise<Probe> {
  const signature = identify(file.bytes);
  // A bad header is left for the decoder to report.
  const whole = signature && (await probeWhole(file, signature).catch(ignore));
  if (!whole) return UNREADABLE;
  const { outline, frames } = whole;
  const { format } = signature;
  const mayShrink = options.shrinkOnLoad && frames === 1 && SHRINKING_FORMATS.includes(format);
  if (!mayShrink || firstStep?.op !== 'resize') return whole;

  const { op: _, ...parameters } = firstStep;
  const { filter, linear, antialias, ...fitting } = parseOptions('resize', resize.parameters, parameters);
  // The decoder's shrinking mixes all the pixels, and not in linear light.
  if (filter === 'nearest' || !antialias || linear || !(fitting.width || fitting.height || fitting.scale)) return whole;
  const { scaled } = layOut(outline, fitting);
  // sharp ends a JPEG's shrinking with this same filter, so a second resampling would only cost time and sharpness.
  const shrinkTo = { ...scaled, exactly: format === 'jpeg' && filter === 'lanczos3' };
  const size = shrunkSize(outline, shrinkTo);
  if (areaOf(size) === areaOf(outline)) return whole;
  const shrunk = { outline: { ...outline, ...size }, frames, shrinkTo };
  if (isDeepStrictEqual(layOut(size, fitting).scaled, scaled)) return shrunk;
  const resized: Transform = (image) => lowerOperation(image, 'resize', { ...scaled, fit: 'fill', filter });
  // A scale would be applied a second time.
  if (fitting.scale) return { ...shrunk, transforms: [resized, ...transforms.slice(1)] };
  // The shrunk sides are rounded, so the step would come out a pixel off. This leaves it nothing to scale.
  return { ...shrunk, transforms: [resized, ...transforms] };
}

async function probeWhole(file: LoadedFile, { format, reader }: Signature): Promise<Probe | undefined> {
  if (reader === 'none') return undefined;
  const { bytes, name } = file;
  const outline =
    reader === 'kiln'
      ? (await loadReader(format)).outline(bytes, name)
      : outlineOf((await examine(file, format)).found, name);
  const mayHaveFrames = holdsFrames(format);
  return { outline, frames: (mayHaveFrames && (await readHeader(bytes, format, name)).frameCount) || 1 };
}

/** An image to lower steps on, for their errors, sizes and costs. It cannot be computed. */
export function standIn({ format, channels, ...size }: Outline = UNREADABLE.outline): ImageNode {
  const type = rgbaOf(size, format, { opaque: channels < 4, gray: channels === 1 });
  return sourceNode({ ...type, channels }, new Uint8Array());
}

/** The graph that a file will have, less any trim or edit of an animation. Nothing, where the steps do not fit the picture. */
export function predictResult(probe: Probe, preset: Preset): ImageNode | undefined {
  try {
    const onFrames = (probe.transforms ?? preset.transforms).filter((it) => typeof it === 'function');
    return onFrames.reduce((node, next) => next(node), standIn(probe.outline));
  } catch {
    return undefined;
  }
}

const largestImages = new WeakMap<Preset, LruCache<string, number>>();
const MOST_OUTLINES = 64;

/** The bytes of the input or of the result as RGBA, whichever are more. Photos come in few sizes, so it is cached. */
export function largestBytesOf(probe: Probe, preset: Preset): number {
  const { outline } = probe;
  const largest = largestImages.get(preset) ?? new LruCache<string, number>(MOST_OUTLINES);
  largestImages.set(preset, largest);
  const bytesOf = (image: Outline): number => areaOf(image) * pixelBytes({ format: image.format, channels: 4 });
  return largest.getOrCreate(`${outline.width}×${outline.height} ${outline.format}`, () =>
    Math.max(bytesOf(outline), bytesOf((predictResult(probe, preset)?.type as Outline | undefined) ?? outline)),
  );
}
