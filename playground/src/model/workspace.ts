import {
  type KilnAnimation,
  type KilnEngine,
  type KilnImage,
  type KilnLut,
  type KilnVideo,
  type LiveChain,
  listInputs,
  parseRecipe,
  type Step,
} from 'kiln-gpu';
import { Signal } from '../ui/signal.js';
import { messageOf } from '../ui/text.js';
import { type CheckedStep, checkSteps } from './checking.js';
import { History } from './history.js';
import {
  type EditStep,
  newStep,
  operationOf,
  recipeStepOf,
  rememberSteps,
  startingValues,
  type Values,
  withValues,
} from './steps.js';

export const ONE_PIXEL = { width: 1, height: 1, data: new Uint8ClampedArray(4) };

export interface Source {
  readonly name: string;
  /** Of an animation or a video, the frame on show. */
  readonly image: KilnImage;
  readonly animation?: KilnAnimation;
  readonly video?: KilnVideo;
}

/** The picture, the user's steps with their history, and the live chain that follows them. */
export class Workspace {
  readonly kiln: KilnEngine;
  readonly history: History<readonly EditStep[]>;
  /** The steps, or what becomes of them. A video's next frame does not count. */
  readonly stepsChanged = new Signal();
  readonly resultChanged = new Signal();
  readonly #inputs = new Map<string, KilnImage | KilnLut>();
  readonly #live: LiveChain;
  #source: Source;
  #checked: readonly CheckedStep[] = [];
  /** When the source is shown, if it came by `advance`. */
  #timeMs: number | undefined;

  constructor(kiln: KilnEngine, steps: readonly EditStep[]) {
    this.kiln = kiln;
    this.history = new History(steps);
    this.#source = { name: '', image: kiln.fromPixels(ONE_PIXEL) };
    this.#live = kiln.live(this.#source.image);
    this.#relink();
  }

  get hasPicture(): boolean {
    return this.#source.name !== '';
  }

  get source(): Source {
    return this.#source;
  }

  set source(source: Source) {
    const before = this.#source;
    this.#source = source;
    this.#timeMs = undefined;
    this.#relink();
    const { width, height } = source.image;
    if (source.name !== before.name || width !== before.image.width || height !== before.image.height) {
      this.stepsChanged.emit();
    }
  }

  /** Goes on to the next frame of what plays, so that steps may read earlier ones. Going back starts those afresh. */
  advance(source: Source, timeMs: number): void {
    const [before, { image }] = [this.#source, source];
    const isAlike = image.width === before.image.width && image.height === before.image.height;
    if (source.name !== before.name || !isAlike || timeMs < (this.#timeMs ?? 0)) {
      this.source = source;
      return;
    }
    [this.#source, this.#timeMs] = [source, timeMs];
    this.resultChanged.emit();
  }

  get result(): KilnImage {
    this.#catchUp();
    return this.#live.image;
  }

  get steps(): readonly CheckedStep[] {
    return this.#checked;
  }

  /** The steps that make the result, ready to apply. */
  get runnable(): Step[] {
    return this.#checked.flatMap(({ runnable }) => runnable ?? []);
  }

  /** The same steps, with files by name. */
  get recipeSteps(): Step[] {
    return this.#checked.filter(({ runnable }) => runnable).map(({ step }) => recipeStepOf(step));
  }

  add(op: string, values: Values = startingValues(op, this.result)): void {
    this.#commit([...this.history.present, newStep(op, values)]);
  }

  /** Adds a recipe's steps after the user's, as one undo. */
  append(steps: readonly Step[]): void {
    this.#commit([...this.history.present, ...steps.map(({ op, ...values }) => newStep(op, values))]);
  }

  remove(id: number): void {
    this.#commit(this.history.present.filter((step) => step.id !== id));
  }

  clear(): void {
    this.#commit([]);
  }

  move(id: number, index: number): void {
    const others = this.history.present.filter((step) => step.id !== id);
    this.#commit(others.toSpliced(index, 0, this.#find(id).step));
  }

  setEnabled(id: number, enabled: boolean): void {
    this.#commit(this.#replacing({ ...this.#find(id).step, enabled }));
  }

  setValue(id: number, key: string, value: unknown): string | undefined {
    return this.setValues(id, { [key]: value });
  }

  /** Values that would break a working step are refused: nothing changes, and the reason is returned. */
  setValues(id: number, changes: Values): string | undefined {
    const keys = Object.keys(changes);
    const { step, runnable } = this.#find(id);
    const problemOf = (changed: EditStep): string | undefined =>
      checkSteps(this.#source.image, this.#replacing(changed), this.#inputs).find((it) => it.step === changed)?.problem;
    const wanted = withValues(step, changes);
    const candidates = runnable ? [wanted, withoutRivals(wanted, keys)] : [];
    const accepted = runnable ? candidates.find((it) => problemOf(it) === undefined) : wanted;
    if (!accepted) return problemOf(wanted);
    this.#commit(this.#replacing(accepted), `${id} ${keys}`);
    return undefined;
  }

  /** All changes until `endGesture` are one undo, however long the pauses between them. */
  beginGesture(): void {
    this.history.beginGesture();
  }

  endGesture(): void {
    this.history.endGesture();
  }

  undo(): void {
    this.history.undo();
    this.#followHistory();
  }

  redo(): void {
    this.history.redo();
    this.#followHistory();
  }

  /** Lets go of what the chain holds, so that every pass runs in the next frame. */
  recompute(): void {
    this.#live.replace([]);
    this.#relink();
  }

  /** Opens an image or a table for steps to use, and gives the name by which they do. */
  async openInput(file: File, kind: string): Promise<string> {
    this.#inputs.set(file.name, await (kind === 'lut' ? this.kiln.openLut(file) : this.kiln.open(file)));
    return file.name;
  }

  /** Takes a recipe whole or not at all. The files that it names can be chosen afterwards. */
  async openRecipe(file: File): Promise<void> {
    try {
      const recipe = parseRecipe(new Uint8Array(await file.arrayBuffer()));
      // This checks that each step names an operation.
      listInputs(recipe);
      const steps = recipe.steps.map(({ op, ...values }) => newStep(op, values));
      for (const [i, { problem, lacksFile }] of checkSteps(this.#source.image, steps, this.#inputs).entries()) {
        if (problem && !lacksFile) throw new Error(`step ${i + 1}: ${problem}`);
      }
      this.#commit(steps);
    } catch (error) {
      throw new Error(`${file.name}: ${messageOf(error)}`, { cause: error });
    }
  }

  #find(id: number): CheckedStep {
    return this.#checked.find(({ step }) => step.id === id) as CheckedStep;
  }

  #replacing(changed: EditStep): EditStep[] {
    return this.history.present.map((step) => (step.id === changed.id ? changed : step));
  }

  #commit(steps: readonly EditStep[], subject?: string): void {
    this.history.record(steps, subject);
    this.#followHistory();
  }

  #followHistory(): void {
    rememberSteps(this.history.present);
    this.#relink();
    this.stepsChanged.emit();
  }

  /** A chain with state computes every frame that it is given, so it gets only those that there is time to draw. */
  #catchUp(): void {
    const { image } = this.#source;
    if (this.#timeMs !== undefined && this.#live.source !== image) this.#live.advance(image, this.#timeMs);
  }

  #relink(): void {
    this.#catchUp();
    this.#checked = checkSteps(this.#source.image, this.history.present, this.#inputs);
    this.#live.replace(this.runnable, this.#source.image);
    this.resultChanged.emit();
  }
}

/** Parameters with no default may stand in for each other, as a blur's sigma and radius do. The newest wins. */
export function withoutRivals(step: EditStep, keys: readonly string[]): EditStep {
  const rivals = Object.entries(operationOf(step).parameters)
    .filter(([, { required, default: fallback }]) => !required && fallback === undefined)
    .map(([name]) => name);
  if (!keys.some((key) => rivals.includes(key))) return step;
  return withValues(step, Object.fromEntries(rivals.filter((it) => !keys.includes(it)).map((it) => [it, undefined])));
}
