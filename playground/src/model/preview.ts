import type { KilnEngine, KilnImage, LiveChain, Step } from 'kiln-gpu';
import { blankImage } from './checking.js';
import { leavesStarkDetail, magnificationOf, scaledSize, scaleStep } from './scaling.js';
import type { Size } from './steps.js';

/** Smaller pictures are quick enough as they are. */
const LEAST_PIXELS = 2 ** 21;
/** They are few, so that a zoom or a drag seldom needs a new copy. */
const DIVISORS = [32, 24, 16, 12, 8, 6, 4, 3, 2];

/**
 * Steps at the screen's size. Those up to the last one that does not scale run at full size, and their result is held.
 * The rest run on a reduced copy of that.
 */
export class Preview {
  readonly #live: LiveChain;
  /** A live chain compares images by identity, so an unchanged step must get the same one again. */
  readonly #resized = new WeakMap<KilnImage, KilnImage>();

  constructor(kiln: KilnEngine) {
    this.#live = kiln.live(blankImage(kiln));
  }

  /** `scale` is the screen's pixels for each of the result's. Gives nothing where only the full size will do. */
  of(source: KilnImage, steps: readonly Step[], scale: number): KilnImage | undefined {
    if (scale >= 1 || steps.some(leavesStarkDetail)) return undefined;
    const stages = [source];
    for (const step of steps) stages.push(stages[stages.length - 1].apply([step]));
    const needed = neededScales(stages, steps, scale);
    for (let first = 0; first < Math.max(1, steps.length); first++) {
      const picture = stages[first];
      const divisor = DIVISORS.find((it) => it * needed[first] <= 1);
      if (!divisor || picture.width * picture.height < LEAST_PIXELS) continue;
      const reduce: Step = { op: 'resize', ...scaledSize(picture, 1 / divisor), fit: 'fill' };
      const scaled = this.#scale(picture.apply([reduce]), steps.slice(first), stages.slice(first));
      if (first + scaled.length < steps.length) {
        first += scaled.length;
        continue;
      }
      this.#live.replace([...steps.slice(0, first), reduce, ...scaled], source);
      return this.#live.image;
    }
    return undefined;
  }

  /** Lets go of what it holds. */
  clear(): void {
    this.#live.replace([]);
  }

  /** The steps for `reduced`, a copy of the first stage, up to the first one that does not scale. */
  #scale(reduced: KilnImage, steps: readonly Step[], stages: readonly Size[]): Step[] {
    const scaled: Step[] = [];
    let copy = reduced;
    for (const [i, step] of steps.entries()) {
      const [input, output] = [stages[i], stages[i + 1]];
      const factor = magnificationOf(input, copy);
      const next = scaleStep(step, { input, output, copy, factor, resized: (...args) => this.#resize(...args) });
      if (!next) break;
      try {
        copy = copy.apply([next]);
      } catch {
        // Rounding can spoil what was valid, such as four corners that are close together.
        break;
      }
      scaled.push(next);
    }
    return scaled;
  }

  #resize(image: KilnImage, { width, height }: Size): KilnImage {
    const last = this.#resized.get(image);
    const resized =
      last?.width === width && last.height === height ? last : image.resize({ width, height, fit: 'fill' });
    this.#resized.set(image, resized);
    return resized;
  }
}

/** The screen's pixels for each pixel of each stage. */
function neededScales(stages: readonly Size[], steps: readonly Step[], scale: number): number[] {
  const needed = stages.map(() => scale);
  for (let i = steps.length - 1; i >= 0; i--) {
    needed[i] = needed[i + 1] * (steps[i].op === 'resize' ? magnificationOf(stages[i], stages[i + 1]) : 1);
  }
  return needed;
}
