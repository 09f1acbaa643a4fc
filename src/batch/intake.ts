// What can be known of a picture before it is decoded.
import { isDeepStrictEqual } from 'node:util';
import { isAnimationFile } from '../api/animation/opening.js';
import type { LoadedFile } from '../api/opening.js';
import { parseOptions } from '../core/parameters.js';
import { areaOf, type Size } from '../core/region.js';
import { ignore } from '../core/turns.js';
import { identify } from '../formats/signatures.js';
import { type ImageNode, sourceNode } from '../graph/nodes.js';
import { headerOf, SHRINKING_FORMATS, shrunkSize } from '../node/codecs.js';
import { layOut } from '../operations/geometry/fit.js';
import { resize } from '../operations/geometry/resize.js';
import { lowerOperation } from '../operations/registry.js';
import type { Link } from './instructions.js';
import type { Treatment } from './treatment.js';

export interface Intake {
  /** The size that will be decoded. Where no header says, it is a guess from the file's length. */
  readonly size: Size;
  readonly isDeep?: boolean;
  readonly frames: number;
  /** What to ask the decoder for. */
  readonly shrinkTo?: Size;
  /** To go before the steps. */
  readonly link?: Link;
}

export async function intakeOf(file: LoadedFile, { firstStep, options }: Treatment): Promise<Intake> {
  const { format = '', reader = '' } = identify(file.bytes) ?? {};
  // A bad header is left for the decoder to report.
  const header = reader.includes('platform') || format === 'gif' ? await headerOf(file).catch(ignore) : undefined;
  if (!header) {
    const side = Math.ceil(Math.sqrt(file.bytes.length));
    return { size: { width: side, height: side }, frames: 1 };
  }
  const frames = header.pages && isAnimationFile(file.bytes) ? header.pages : 1;
  const whole = { size: header.autoOrient, isDeep: header.depth !== 'uchar', frames };
  const mayShrink = options.shrinkOnLoad && frames === 1 && SHRINKING_FORMATS.includes(format);
  if (!mayShrink || firstStep?.op !== 'resize') return whole;

  const { op: _, ...parameters } = firstStep;
  const { filter, linear, ...fitting } = parseOptions('resize', resize.parameters, parameters);
  // The decoder's shrinking mixes pixels, and not in linear light.
  if (filter === 'nearest' || linear || !(fitting.width || fitting.height)) return whole;
  const { scaled } = layOut(whole.size, fitting);
  const size = shrunkSize(whole.size, scaled);
  if (areaOf(size) === areaOf(whole.size)) return whole;
  if (isDeepStrictEqual(layOut(size, fitting).scaled, scaled)) return { size, frames, shrinkTo: scaled };
  // The shrunk sides are rounded, so the step would come out a pixel off. This leaves it nothing to scale.
  const link: Link = (image) => lowerOperation(image, 'resize', { ...scaled, fit: 'fill', filter });
  return { size, frames, shrinkTo: scaled, link };
}

/** An image to lower steps on, for their errors, sizes and costs. It cannot be computed. */
export function standIn({ width, height }: Size, isDeep = false): ImageNode {
  const format = isDeep ? 'u16' : 'u8';
  return sourceNode({ kind: 'image', width, height, format, opaque: true, gray: false }, new Uint8Array());
}

/** The graph that a file will have, less any edits of an animation. Nothing, where the steps do not fit the picture. */
export function rehearse({ size, isDeep, link }: Intake, { links }: Treatment): ImageNode | undefined {
  try {
    const onFrames = [link, ...links].filter((it) => typeof it === 'function');
    return onFrames.reduce((node, next) => next(node), standIn(size, isDeep));
  } catch {
    return undefined;
  }
}

const largestAreas = new WeakMap<Treatment, Map<string, number>>();
const MOST_REMEMBERED = 64;

/** The pixels of the input or of the result, whichever are more. Photos come in few sizes, so it is remembered. */
export function largestAreaOf(intake: Intake, treatment: Treatment): number {
  const known = largestAreas.get(treatment) ?? new Map<string, number>();
  const key = `${intake.size.width}×${intake.size.height}`;
  const area =
    known.get(key) ?? Math.max(areaOf(intake.size), areaOf(rehearse(intake, treatment)?.type ?? intake.size));
  if (known.size >= MOST_REMEMBERED) known.clear();
  largestAreas.set(treatment, known.set(key, area));
  return area;
}
