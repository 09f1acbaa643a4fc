// Writes a GIF a frame at a time, in memory that does not grow with their number. A few frames wait, so that a palette can
// be made for them together, and so that each knows which of its pixels the next one changes or clears. A frame is
// the rectangle round what must be painted. Frames are exact until one has too many colours; from then on, a pixel may be
// off by a tolerance that the quality sets.
import { allocateBytes } from '../../../core/memory.js';
import { areaOf, boundsOf, type Region, type Size, wholeOf } from '../../../core/region.js';
import { ColorIndex, MOST_COLORS } from '../../../formats/color-index.js';
import { codeSizeOf, GifFile } from '../../../formats/gif/writing/file.js';
import { type Choices, isPaintingSmaller, LzwEncoder, roomFor } from '../../../formats/gif/writing/lzw.js';
import {
  type Approximation,
  allocateWords,
  boundsOfDifference,
  boundsWhere,
  NOWHERE,
  Screen,
  type Tolerance,
} from '../../../formats/gif/writing/screen.js';
import { fitTable } from '../../../formats/gif/writing/table.js';
import type { Compute } from '../../../runtime/session.js';
import { USUAL_EFFORT } from '../../palette/quantize.js';
import { type Change, Palettes } from './palettes.js';

export interface GifSettings {
  readonly quality?: number;
  readonly lossless?: boolean;
  readonly colors?: number;
  readonly dither?: number;
  readonly effort?: number;
}

export interface GifHost {
  readonly compute: Compute;
  /** Lets the event loop turn, and throws if the work has been aborted. */
  pause(): Promise<unknown>;
}

interface QueuedFrame {
  readonly pixels: Int32Array;
  readonly delayMs: number;
  readonly hasHoles: boolean;
  /** It has no more colours than are allowed. That is found out only while it matters. */
  readonly hasFewColors: boolean;
}

/** How a frame is to be written. */
interface Painting {
  /** Round the pixels that must be painted. */
  readonly region: Region;
  /** 256 colours. */
  readonly palette: Int32Array;
  readonly isDithered: boolean;
  choices(region: Region): Choices;
}

const USUAL_QUALITY = 80;
/** Each step of quality below 100 lets a pixel be this much further off, in levels through the colour cube. */
const DISTANCE_PER_QUALITY = 0.5;
/** Of the squared tolerance: for a pixel that the next frame does not change, and for painting as against keeping. */
const [LASTING_SHARE, PAINTING_SHARE] = [0.25, 0.3];
const MOST_WAITING = 32;
const MOST_WAITING_PIXELS = 2 ** 23;
const PIXELS_PER_TURN = 2 ** 18;
const FIRST_PIXEL: Region = { x: 0, y: 0, width: 1, height: 1 };

/** About how many canvases of RGBA the encoder holds: the waiting frames, the screen's, and the samples. */
export function gifCanvases(size: Size, frameCount: number): number {
  return Math.min(frameCount, 1 + MOST_WAITING, 2 + MOST_WAITING_PIXELS / areaOf(size)) + 8;
}

export class GifEncoder {
  /** Whether every frame so far has been written exactly. */
  isExact = true;
  readonly #size: Size;
  readonly #host: GifHost;
  readonly #settings: GifSettings;
  /** A squared distance. */
  readonly #tolerance: number;
  readonly #file: GifFile;
  readonly #screen: Screen;
  readonly #palettes: Palettes;
  readonly #codes: Uint8Array;
  readonly #queue: QueuedFrame[] = [];
  readonly #spareFrames: Int32Array[] = [];
  /** The global table, for as long as exact frames can add to it. Nothing, once a palette has taken it. */
  #exactColors: ColorIndex | undefined = new ColorIndex();
  /** Whether every frame that has been added has few colours. */
  #isSimple = true;
  #isFirst = true;

  constructor(host: GifHost, size: Size, settings: GifSettings) {
    const { lossless, quality = lossless ? 100 : USUAL_QUALITY, dither = 0, effort = USUAL_EFFORT } = settings;
    this.#size = { width: size.width, height: size.height };
    this.#host = host;
    this.#settings = { ...settings, effort, dither };
    this.#tolerance = lossless ? 0 : ((100 - quality) * DISTANCE_PER_QUALITY) ** 2;
    this.#file = new GifFile(this.#size, (this.#exactColors as ColorIndex).table);
    this.#screen = new Screen(size);
    this.#palettes = new Palettes(host.compute, this.#size, {
      dither,
      effort,
      tolerance: this.#tolerance,
      mayMix: !settings.colors,
    });
    this.#codes = allocateBytes(roomFor(areaOf(size)));
  }

  /** Memory for a frame's RGBA, to be given to `add`. */
  takeFrame(): Int32Array {
    return this.#spareFrames.pop() ?? allocateWords(areaOf(this.#size));
  }

  /** Each call must have finished before the next. The delay is a multiple of 10. */
  async add(pixels: Int32Array, delayMs: number, isOpaque: boolean): Promise<void> {
    const hasHoles = !isOpaque && roundAlpha(pixels);
    const hasFewColors =
      (this.#isSimple || this.#tolerance === 0) && hasAtMost(pixels, this.#settings.colors ?? MOST_COLORS);
    this.#isSimple &&= hasFewColors;
    this.#queue.push({ pixels, delayMs, hasHoles, hasFewColors });
    const waiting = this.#queue.length - 1;
    if (waiting >= MOST_WAITING || waiting * pixels.length >= MOST_WAITING_PIXELS) await this.#writeNext();
  }

  async finish(repeats: number): Promise<Uint8Array<ArrayBuffer>> {
    while (this.#queue.length > 0) await this.#writeNext();
    return this.#file.finish(repeats);
  }

  async #writeNext(): Promise<void> {
    const [frame, next] = this.#queue;
    const { pixels, delayMs } = frame;
    const whole = wholeOf(this.#size);
    const painting = this.#exactly(frame) ?? (await this.#approximately(frame, next?.pixels ?? pixels));
    // Only a frame's disposal can make pixels clear again.
    const vanishing = next?.hasHoles
      ? boundsWhere(whole, whole.width, (at) => next.pixels[at] === 0 && pixels[at] !== 0)
      : NOWHERE;
    const parts = [painting.region, vanishing].filter((it) => areaOf(it) > 0);
    // Some players paint the background colour round a first frame that is smaller than the canvas.
    const region = this.#isFirst ? whole : parts.length > 0 ? boundsOf(parts) : FIRST_PIXEL;
    const isOpaqueStill = this.#isFirst && !next && !frame.hasHoles;
    const choices = painting.choices(region);
    const { table, bits, transparentIndex } = fitTable(
      choices,
      painting.palette,
      painting.palette === this.#file.globalTable,
      !isOpaqueStill,
    );

    const patience = 2 ** (1 + (this.#settings.effort as number));
    const settings = { codeSize: codeSizeOf(bits), table, transparentIndex, patience };
    const prefersPainting = !this.#isFirst && isPaintingSmaller(choices, settings, this.#codes);
    const encoder = new LzwEncoder(choices, { ...settings, prefersPainting }, this.#codes);
    do await this.#host.pause();
    while (encoder.advance(PIXELS_PER_TURN));
    const clears = areaOf(vanishing) > 0;
    this.#file.add({ region, delayMs, clears, table, bits, transparentIndex }, encoder.finish());
    this.#screen.show(pixels, region, table, transparentIndex, painting.isDithered);
    if (clears) this.#screen.clear(region);
    this.#spareFrames.push(pixels);
    this.#queue.shift();
    this.#isFirst = false;
  }

  /** Nothing, for a frame that is not to be exact. */
  #exactly({ pixels, hasFewColors }: QueuedFrame): Painting | undefined {
    if (!this.#isSimple && this.#tolerance > 0) return undefined;
    const { shown } = this.#screen;
    const region = boundsOfDifference(pixels, shown, this.#size);
    const own = colorsIn(pixels, shown, region, this.#size.width);
    // With no index left to be transparent, all the rectangle is painted, so those must be all of the frame's colours.
    const mayKeep = own !== undefined && own.size < MOST_COLORS;
    if (!own || !(hasFewColors || (mayKeep && !this.#settings.colors))) return undefined;

    const global = this.#exactColors;
    const fits = global && global.size + own.palette.filter((color) => global.find(color) < 0).length <= MOST_COLORS;
    if (fits) for (const color of own.palette) global.add(color);
    const colors = fits ? global : own;
    const choices = (area: Region): Choices => this.#screen.exactChoices(pixels, area, colors, mayKeep);
    return { region, palette: colors.table, isDithered: false, choices };
  }

  async #approximately({ pixels: frame, hasHoles }: QueuedFrame, next: Int32Array): Promise<Painting> {
    const { colors, dither } = this.#settings;
    const [screen, palettes, queue] = [this.#screen, this.#palettes, this.#queue];
    const changeOf = (): Change => ({
      frame,
      settled: screen.settled,
      region: boundsOfDifference(frame, screen.settled, this.#size),
    });
    const isStill = this.#isFirst && queue.length === 1;
    const countBeside = (hasClear: boolean): number =>
      Math.min((colors ?? MOST_COLORS) - Number(hasClear), MOST_COLORS - Number(!isStill));
    this.isExact = false;
    let change = changeOf();
    const nothing = { table: this.#file.globalTable, indices: new Uint8Array() };
    let indexing = areaOf(change.region) === 0 ? nothing : await palettes.reuse(change, countBeside(hasHoles));
    if (!indexing) {
      if (colors) {
        // No colour of another palette may stay on screen.
        screen.clear(wholeOf(this.#size));
        change = changeOf();
      }
      const isGlobal = this.#exactColors?.size === 0;
      if (isGlobal) this.#exactColors = undefined;
      const later = this.#tolerance > 0 || colors ? queue.slice(1).map(({ pixels }) => pixels) : [];
      const table = isGlobal ? this.#file.globalTable : new Int32Array(MOST_COLORS);
      indexing = await palettes.renew(change, later, countBeside(queue.some((it) => it.hasHoles)), table);
    }
    const approximation: Approximation = {
      table: indexing.table,
      indices: indexing.indices,
      top: change.region.y,
      isDithered: dither !== 0,
      passing: toleranceOf(this.#tolerance),
      lasting: toleranceOf(this.#tolerance * LASTING_SHARE),
    };
    return {
      region: screen.judge(frame, next, change.region, approximation),
      palette: indexing.table,
      isDithered: approximation.isDithered,
      choices: (area) => screen.approximateChoices(frame, next, area, approximation),
    };
  }
}

function toleranceOf(squared: number): Tolerance {
  return { keep: Math.round(squared), paint: Math.round(squared * PAINTING_SHARE) };
}

/** A GIF's pixel is either there or not; a word's sign is the top bit of its alpha. Gives whether any is not. */
function roundAlpha(pixels: Int32Array): boolean {
  let common = -1;
  for (let i = 0; i < pixels.length; i++) {
    common &= pixels[i];
    pixels[i] = (pixels[i] | 0xff000000) & (pixels[i] >> 31);
  }
  return common >= 0;
}

/** Those of the pixels that differ from what is shown. Nothing, where no table holds them. */
function colorsIn(pixels: Int32Array, shown: Int32Array, region: Region, pitch: number): ColorIndex | undefined {
  const colors = new ColorIndex();
  let last = 0;
  for (let y = region.y; y < region.y + region.height; y++) {
    for (let at = y * pitch + region.x, end = at + region.width; at < end; at++) {
      if (pixels[at] === shown[at] || pixels[at] === last) continue;
      last = pixels[at];
      if (colors.add(last) < 0) return undefined;
    }
  }
  return colors;
}

/** Clear counts as a colour. */
function hasAtMost(pixels: Int32Array, limit: number): boolean {
  const colors = new ColorIndex(limit);
  for (let at = 0; at < pixels.length; at++) {
    if ((at === 0 || pixels[at] !== pixels[at - 1]) && colors.add(pixels[at]) < 0) return false;
  }
  return true;
}
