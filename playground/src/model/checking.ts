import type { KilnEngine, KilnImage, KilnLut, Step } from 'kiln-gpu';
import { messageOf } from '../ui/text.js';
import type { Inputs } from './inputs.js';
import { filesOf, mapFiles, withHeldSteps } from './step-files.js';
import { type EditStep, recipeStepOf, type Size } from './steps.js';

/** What becomes of a step on the picture that reaches it. */
export interface CheckedStep {
  readonly step: EditStep;
  readonly inputSize: Size;
  /** With its files in place of their names. A step that is off, or has a problem, has none. */
  readonly runnable?: Step;
  readonly problem?: string;
  /** The problem is only that a file has yet to be chosen. */
  readonly lacksFile?: boolean;
}

const IDENTITY_TABLE = 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n';

export function blankImage(kiln: KilnEngine, width = 1, height = 1): KilnImage {
  return kiln.fromPixels({ width, height, data: new Uint8ClampedArray(4 * width * height) });
}

/** Images are lazy, so this computes nothing. A step that Kiln refuses is passed over, and the rest go on. */
export function checkSteps(source: KilnImage, steps: readonly EditStep[], inputs: Inputs): CheckedStep[] {
  let image = source;
  return steps.map((step) => {
    const known = { step, inputSize: { width: image.width, height: image.height } };
    if (!step.enabled) return known;
    const missing = filesOf(recipeStepOf(step)).find(({ name }) => name === undefined || !inputs.get(name));
    if (missing) {
      const place = missing.op === step.op ? missing.key : `${missing.op} step's ${missing.key}`;
      return { ...known, problem: `choose a file for its ${place}`, lacksFile: true };
    }
    const runnable = mapFiles(recipeStepOf(step), ({ name }) => inputs.get(name as string));
    try {
      image = image.apply([runnable]);
      return { ...known, runnable };
    } catch (error) {
      return { ...known, problem: reasonOf(error) };
    }
  });
}

export function runnableOf(steps: readonly CheckedStep[]): Step[] {
  return steps.flatMap(({ runnable }) => runnable ?? []);
}

/** Finds what is wrong with a step itself, whatever picture and files it is given. */
export class MistakeFinder {
  /** Until then, a step with a table is taken on trust. */
  readonly ready: Promise<void>;
  readonly #pictures: readonly KilnImage[];
  #table: KilnLut | undefined;

  constructor(kiln: KilnEngine) {
    this.#pictures = [blankImage(kiln), blankImage(kiln, 3, 2).convert({ format: 'f32', colorSpace: 'display-p3' })];
    this.ready = kiln.openLut(new Blob([IDENTITY_TABLE])).then((table) => {
      this.#table = table;
    });
  }

  /** Each held step is also tried alone, since Kiln stops at the first that does not fit. */
  mistakeIn(step: Step): string | undefined {
    return withHeldSteps(step)
      .map((it) => this.#try(it))
      .find(Boolean);
  }

  /** A step that merely does not fit, as a crop may not, is refused in words that differ from picture to picture. */
  #try(step: Step): string | undefined {
    if (!this.#table && filesOf(step).some(({ kind }) => kind === 'lut')) return undefined;
    const [one, other] = this.#pictures.map((picture) => {
      try {
        picture.apply([mapFiles(step, ({ kind }) => (kind === 'lut' ? this.#table : picture))]);
        return undefined;
      } catch (error) {
        return reasonOf(error);
      }
    });
    return one === other ? one : undefined;
  }
}

function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^step 1: /, '');
}
