// The palettes of a GIF whose frames have too many colours. One is made from the frames that are waiting, and is kept for
// as long as it serves the later ones about as well. The first is the global table, which costs a frame nothing.
import { allocateBytes } from '../../../core/memory.js';
import { areaOf, type Region, type Size } from '../../../core/region.js';
import { ColorIndex } from '../../../formats/color-index.js';
import { distanceBetween } from '../../../formats/gif/writing/lzw.js';
import { allocateWords } from '../../../formats/gif/writing/screen.js';
import { type ImageNode, sourceNode } from '../../../graph/nodes.js';
import { rgbaOf } from '../../../graph/types.js';
import { indexPixels, Palette } from '../../../kernels/color/palette/palette.js';
import type { Compute } from '../../../runtime/session.js';
import { quantize } from '../../palette/quantize.js';

const SAMPLE_WIDTH = 512;
/** The waiting frames together add three times the samples of the first, within these. */
const [FEWEST_LATER_SAMPLES, MOST_LATER_SAMPLES] = [2 ** 17, 2 ** 20];
/** A palette serves while its mean squared error is within these many times its first: at no tolerance, and at a usual one. */
const [LEAST_WORSENING, MOST_WORSENING] = [1.02, 1.3];

/** A pixel that is this far off, squared, is a stain. */
const STAIN = 32 ** 2;
/** A palette may leave one new stain in a canvas of this many pixels. */
const PIXELS_PER_STAIN = 20_000;
/** Below this many pixels, a table of the frame's own is a large part of its bytes. */
const SMALL_CHANGE = 2 ** 14;
/** The squared error that a colour table's bytes are worth, for each unit of tolerance. */
const TABLE_WORTH = 2000;

/** How near some pixels' colours in a palette are. */
interface Fit {
  readonly count: number;
  readonly error: number;
  readonly stains: number;
}

/** A frame's pixels that have to be judged again: those within `region` that differ from `settled`. */
export interface Change {
  readonly frame: Int32Array;
  readonly settled: Int32Array;
  readonly region: Region;
}

export interface PaletteSettings {
  readonly dither: number;
  readonly effort: number;
  /** A squared distance. */
  readonly tolerance: number;
  /** Colours of several palettes may be on screen together. */
  readonly mayMix: boolean;
}

/** A palette, and how well it served the frame which it was made for. */
interface Candidate {
  readonly palette: Palette;
  /** The palette's colours, in an array of 256. */
  readonly table: Int32Array;
  readonly firstFit: Fit;
}

/** The indices are for the whole rows of a change, and hold until the next is made. */
export interface Indexing {
  readonly table: Int32Array;
  readonly indices: Uint8Array;
}

export class Palettes {
  #first: Candidate | undefined;
  #latest: Candidate | undefined;
  #lastUsed: Candidate | undefined;
  #samples: Int32Array = allocateWords(0);
  readonly #indices: Uint8Array;
  readonly #size: Size;
  readonly #compute: Compute;
  readonly #settings: PaletteSettings;

  constructor(compute: Compute, size: Size, settings: PaletteSettings) {
    this.#compute = compute;
    this.#size = size;
    this.#settings = settings;
    this.#indices = allocateBytes(areaOf(size));
  }

  /** In a palette of at most `count` colours that there is already, if one serves. */
  async reuse(change: Change, count: number): Promise<Indexing | undefined> {
    const { mayMix } = this.#settings;
    const order = areaOf(change.region) < SMALL_CHANGE ? [this.#first, this.#latest] : [this.#lastUsed, this.#latest];
    for (const candidate of new Set(mayMix ? order : [this.#latest])) {
      if (!candidate || candidate.palette.colors.length > count) continue;
      if (this.#serves(await this.#fitOf(change, candidate), candidate.firstFit)) return this.#use(change, candidate);
    }
    return undefined;
  }

  /** In a new one, which is to serve the `later` frames too. Its colours go in `table`. */
  async renew(change: Change, later: readonly Int32Array[], count: number, table: Int32Array): Promise<Indexing> {
    const samples = this.#sample(change, later);
    const exact = new ColorIndex(count);
    const quantizing = { count, solid: true, effort: this.#settings.effort };
    const palette = samples.every((color) => color === 0 || exact.add(color) >= 0)
      ? new Palette(exact.palette, true)
      : (await quantize(this.#compute, imageOf(samples, SAMPLE_WIDTH), quantizing)).palette;
    table.set(palette.colors);
    this.#latest = { palette, table, firstFit: await this.#fitOf(change, { palette, table }) };
    this.#first ??= this.#latest;
    return this.#use(change, this.#latest);
  }

  #serves({ count, error, stains }: Fit, first: Fit): boolean {
    const { tolerance, mayMix } = this.#settings;
    const [area, usual] = [areaOf(this.#size), first.error / first.count];
    const excess = error - count * usual * Math.min(MOST_WORSENING, LEAST_WORSENING + tolerance / 100);
    // A new palette would then mean painting the whole canvas again.
    if (!mayMix) return excess <= area * (usual + tolerance);
    return (
      excess <= TABLE_WORTH * tolerance && stains <= (2 * count * first.stains) / first.count + area / PIXELS_PER_STAIN
    );
  }

  /** It follows `#fitOf`, whose indices serve unless they are to be dithered. */
  async #use(change: Change, candidate: Candidate): Promise<Indexing> {
    this.#lastUsed = candidate;
    const { dither } = this.#settings;
    if (dither > 0) await this.#index(change, candidate.palette, dither);
    return { table: candidate.table, indices: this.#indices.subarray(0, this.#size.width * change.region.height) };
  }

  #index({ frame, region }: Change, palette: Palette, dither: number): Promise<void> {
    const { width } = this.#size;
    const rows = frame.subarray(region.y * width, (region.y + region.height) * width);
    const node = indexPixels(imageOf(rows, width), palette, dither, region.y);
    return this.#compute([{ node, into: this.#indices.subarray(0, rows.length) }]);
  }

  async #fitOf(change: Change, { palette, table }: Omit<Candidate, 'firstFit'>): Promise<Fit> {
    await this.#index(change, palette, 0);
    return measureFit(change, this.#size.width, this.#indices, table);
  }

  /** Every changed pixel of this frame, and some of each later one, in whole rows that end in clear pixels. */
  #sample({ frame, settled, region }: Change, later: readonly Int32Array[]): Int32Array {
    const wanted =
      later.length > 0 ? Math.min(MOST_LATER_SAMPLES, Math.max(FEWEST_LATER_SAMPLES, 3 * areaOf(region))) : 0;
    const room = areaOf(region) + wanted + later.length + SAMPLE_WIDTH;
    if (this.#samples.length < room) this.#samples = allocateWords(room);
    const samples = this.#samples;
    let count = 0;
    for (let y = region.y; y < region.y + region.height; y++) {
      for (let at = y * this.#size.width + region.x, end = at + region.width; at < end; at++) {
        if (frame[at] !== settled[at]) samples[count++] = frame[at];
      }
    }
    // The stride is set by how much changes, so that small changes are all seen.
    const frames = [frame, ...later];
    const changed = later.reduce((total, it, i) => total + countDifferences(it, frames[i]), 0);
    const stride = Math.max(1, Math.ceil(changed / wanted));
    let skipped = 0;
    for (const [i, pixels] of later.entries()) {
      for (let at = 0, before = frames[i]; at < pixels.length; at++) {
        if (pixels[at] === before[at] || ++skipped < stride) continue;
        skipped = 0;
        samples[count++] = pixels[at];
      }
    }
    return samples.subarray(0, SAMPLE_WIDTH * Math.ceil(count / SAMPLE_WIDTH)).fill(0, count);
  }
}

function measureFit({ frame, settled, region }: Change, pitch: number, indices: Uint8Array, table: Int32Array): Fit {
  const fit = { count: 0, error: 0, stains: 0 };
  for (let y = 0; y < region.height; y++) {
    for (let i = y * pitch + region.x, at = i + region.y * pitch, end = i + region.width; i < end; i++, at++) {
      if (frame[at] === settled[at]) continue;
      const distance = distanceBetween(frame[at], table[indices[i]]);
      fit.count++;
      fit.error += distance;
      if (distance > STAIN) fit.stains++;
    }
  }
  return fit;
}

function countDifferences(one: Int32Array, other: Int32Array): number {
  let count = 0;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) count++;
  return count;
}

function imageOf(pixels: Int32Array, width: number): ImageNode {
  return sourceNode(rgbaOf({ width, height: pixels.length / width }, 'u8'), pixels);
}
