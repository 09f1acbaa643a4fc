import type { KilnAnimation, KilnEngine, KilnImage, KilnVideo, LiveChain, Step } from 'kiln-gpu';
import { Signal } from '../ui/signal.js';
import { blankImage, type CheckedStep, checkSteps, MistakeFinder, runnableOf } from './checking.js';
import { History } from './history.js';
import { Inputs } from './inputs.js';
import { Preview } from './preview.js';
import { withFilesRenamed } from './step-files.js';
import {
  type EditStep,
  editStepOf,
  newStep,
  recipeStepOf,
  startingValues,
  type Values,
  withoutRivals,
  withValues,
} from './steps.js';

export interface Source {
  readonly name: string;
  /** Of an animation or a video, the frame on show. */
  readonly image: KilnImage;
  readonly animation?: KilnAnimation;
  readonly video?: KilnVideo;
  /** Which frame that is, and a time at which it is on show. */
  readonly frame?: { readonly index: number; readonly timeMs: number };
  /** The camera and the samples have none. */
  readonly file?: File;
}

/** The picture, the user's steps with their history, and the live chain that follows them. */
export class Workspace {
  readonly kiln: KilnEngine;
  readonly history: History<readonly EditStep[]>;
  /** The steps, or what becomes of them. A video's next frame does not count. */
  readonly stepsChanged = new Signal();
  readonly resultChanged = new Signal();
  /** The steps are about to be replaced as a whole. */
  readonly replacing = new Signal();
  /** Whatever plays is asked to stop at the frame on show. */
  readonly pauseWanted = new Signal();
  readonly inputs: Inputs;
  readonly mistakes: MistakeFinder;
  readonly #live: LiveChain;
  readonly #previews: { readonly result: Preview; readonly other: Preview };
  #source: Source;
  #checked: readonly CheckedStep[] = [];
  /** When the source is shown, if it came by `advance`. */
  #timeMs: number | undefined;

  constructor(kiln: KilnEngine, steps: readonly EditStep[], inputs = new Inputs(kiln)) {
    this.kiln = kiln;
    this.history = new History(steps);
    this.inputs = inputs;
    this.mistakes = new MistakeFinder(kiln);
    this.#previews = { result: new Preview(kiln), other: new Preview(kiln) };
    this.#source = { name: '', image: blankImage(kiln) };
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

  /** Whether the source came by `advance`, so that steps may show earlier frames too. */
  get followsFrames(): boolean {
    return this.#timeMs !== undefined;
  }

  /** At full size. */
  get result(): KilnImage {
    this.#catchUp();
    return this.#live.image;
  }

  /** What to draw for the result, at `scale` screen pixels for each of its own: a reduced copy, if that looks the same. */
  previewOfResult(scale: number): KilnImage {
    return (this.#isStill && this.#previews.result.of(this.#source.image, this.runnable, scale)) || this.result;
  }

  /** The same for other steps on the source. Gives nothing where only the full size will do. */
  previewOfSteps(steps: readonly Step[], scale: number): KilnImage | undefined {
    return this.#isStill ? this.#previews.other.of(this.#source.image, steps, scale) : undefined;
  }

  get steps(): readonly CheckedStep[] {
    return this.#checked;
  }

  /** The steps that make the result, ready to apply. */
  get runnable(): Step[] {
    return runnableOf(this.#checked);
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
    this.#commit([...this.history.present, ...steps.map(editStepOf)]);
  }

  remove(id: number): void {
    this.#commit(this.history.present.filter((step) => step.id !== id));
  }

  clear(): void {
    this.replace([]);
  }

  replace(steps: readonly EditStep[]): void {
    this.replacing.emit();
    this.#commit(steps);
  }

  /** They belong to the sample, so they go when the user brings a picture. */
  dropStarterSteps(): void {
    const own = this.history.present.filter(({ isStarter }) => !isStarter);
    if (own.length < this.history.present.length) this.#commit(own);
  }

  move(id: number, index: number): void {
    const others = this.history.present.filter((step) => step.id !== id);
    this.#commit(others.toSpliced(index, 0, this.#find(id).step));
  }

  setEnabled(id: number, enabled: boolean): void {
    this.#commit(this.#withStep({ ...this.#find(id).step, enabled }));
  }

  /** Values that are mistaken, or would break a working step, are refused: nothing changes, and the reason is returned. */
  setValues(id: number, changes: Values): string | undefined {
    const keys = Object.keys(changes);
    const { step, runnable } = this.#find(id);
    const mistakeIn = (it: EditStep): string | undefined => this.mistakes.mistakeIn(recipeStepOf(it));
    const refusalOf = (changed: EditStep): string | undefined => {
      const checked = checkSteps(this.#source.image, this.#withStep(changed), this.inputs);
      const { problem, lacksFile } = checked.find((it) => it.step === changed) as CheckedStep;
      if (runnable && !lacksFile) return problem;
      // A step that was stored with two mistakes can only be put right one at a time.
      return mistakeIn(step) ? undefined : mistakeIn(changed);
    };
    const wanted = withValues(step, changes);
    const accepted = [wanted, withoutRivals(wanted, keys)].find((it) => refusalOf(it) === undefined);
    if (!accepted) return refusalOf(wanted);
    this.#commit(this.#withStep(accepted), `${id} ${keys}`);
    return undefined;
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
    this.#previews.result.clear();
    this.#relink();
  }

  /** Opens an image or a table for steps to use, and gives the name by which they do. */
  async openInput(file: File, kind: string): Promise<string> {
    const name = await this.inputs.open(file, kind);
    this.#followHistory();
    return name;
  }

  /** `names` goes from old to new. */
  renameInputs(names: ReadonlyMap<string | undefined, string>): void {
    const { present } = this.history;
    const renamed = present.map((step) => withFilesRenamed(step, names));
    if (renamed.some((step, i) => step !== present[i])) this.#commit(renamed);
  }

  /** Frames change too often for a copy of each to pay, and steps across frames have their state at full size. */
  get #isStill(): boolean {
    return !this.#source.frame && !this.followsFrames;
  }

  #find(id: number): CheckedStep {
    return this.#checked.find(({ step }) => step.id === id) as CheckedStep;
  }

  #withStep(changed: EditStep): EditStep[] {
    return this.history.present.map((step) => (step.id === changed.id ? changed : step));
  }

  #commit(steps: readonly EditStep[], subject?: string): void {
    this.history.record(steps, subject);
    this.#followHistory();
  }

  #followHistory(): void {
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
    this.#checked = checkSteps(this.#source.image, this.history.present, this.inputs);
    this.#live.replace(this.runnable, this.#source.image);
    this.resultChanged.emit();
  }
}
