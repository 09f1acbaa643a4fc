import type { KilnImage, Step, VideoSaveOptions } from 'kiln-gpu';
import type { CheckedStep } from '../model/checking.js';
import { inputNameOf } from '../model/inputs.js';
import { withHeldSteps } from '../model/step-files.js';
import type { Values } from '../model/steps.js';
import type { Source, Workspace } from '../model/workspace.js';
import type { Shader } from '../shader/shader.js';
import { freeName } from '../ui/files.js';
import { titleOf, withoutExtension } from '../ui/text.js';
import { inputsOf, type Job } from './code.js';
import { type Encoding, EXTENSIONS, isVideoFormat } from './encoding.js';

/** A pixel function that follows the steps. */
export interface Shading {
  readonly shader: Shader;
  readonly values: Values;
  /** The text in the editor is newer, and does not compile. */
  readonly isOutdated: boolean;
}

export type Watching = Pick<VideoSaveOptions, 'signal' | 'onProgress'>;

/** The work as it was on show at one moment. Every export is made from one of these, so that they all agree. */
export class Snapshot {
  readonly source: Source;
  readonly result: KilnImage;
  /** Whatever an export has, or lacks, that the user might not expect. */
  readonly notes: readonly string[];
  /** What the command and the code read, by the names that they use. */
  readonly files = new Map<string, () => Promise<BlobPart>>();
  readonly #runnable: readonly Step[];
  readonly #shading: Shading | undefined;
  readonly #work: Pick<Job, 'input' | 'steps' | 'shader'>;

  constructor(workspace: Workspace, shading?: Shading) {
    const { source, inputs } = workspace;
    this.source = source;
    this.#runnable = workspace.runnable;
    this.#shading = shading;
    this.result = this.#shade(workspace.result, source.image);
    this.notes = notesOn(workspace, shading);

    const steps = workspace.recipeSteps;
    const shader = shading && { ...shading.shader, values: shading.values };
    const read = new Map(inputsOf({ steps, shader }).map(({ name }) => [name, inputs.fileOf(name) as File]));
    const wanted = shader?.images.length ? inputNameOf(source.name) : source.name;
    const input = freeName(wanted, (name) => read.has(name) && !isSameFile(read.get(name), source.file));
    this.#work = { input, steps, shader };
    this.files.set(input, async () => source.file ?? source.animation?.encode('gif') ?? source.image.encode('png'));
    for (const [name, file] of read) this.files.set(name, async () => file);
    if (shader) this.files.set(shader.name, async () => shader.text);
  }

  /** Does to any picture what was done to the source. */
  readonly apply = (picture: KilnImage): KilnImage => this.#shade(picture.apply(this.#runnable), picture);

  jobFor({ format, quality }: Encoding): Job {
    const { name, video, frame } = this.source;
    const isAnimated = frame !== undefined && (format === 'GIF' || isVideoFormat(format));
    // To the command, braces in an output are fields.
    const output = `${withoutExtension(name).replace(/[{}]/g, '')}-kiln.${EXTENSIONS[format]}`;
    return {
      ...this.#work,
      output: freeName(output, (it) => this.files.has(it)),
      isAnimated,
      isVideo: video !== undefined,
      frame: isAnimated ? undefined : frame,
      quality,
    };
  }

  async save(encoding: Encoding, watching: Watching): Promise<void> {
    const { output, isAnimated, quality } = this.jobFor(encoding);
    const { animation, video } = this.source;
    if (!isAnimated) return this.result.save(output, { quality, signal: watching.signal });
    // Only an animation that stays one takes no listener.
    const options = animation && encoding.format === 'GIF' ? { signal: watching.signal } : { ...watching, quality };
    await (video ?? animation)?.map(this.apply).save(output, options);
  }

  #shade(image: KilnImage, picture: KilnImage): KilnImage {
    return this.#shading?.shader.apply(image, this.#shading.values, picture) ?? image;
  }
}

function isSameFile(one?: File, other?: File): boolean {
  return one?.size === other?.size && one?.lastModified === other?.lastModified;
}

function notesOn({ steps, recipeSteps, followsFrames }: Workspace, shading?: Shading): string[] {
  const leftOut = ({ step, runnable, problem }: CheckedStep, i: number): string[] =>
    runnable ? [] : [`Step ${i + 1}, ${titleOf(step.op)}, is left out: ${problem ?? 'it is switched off'}.`];
  const notes = steps.flatMap(leftOut);
  if (shading?.isOutdated) {
    notes.unshift('The function in the editor does not compile. This exports the last one that did, which is on show.');
  }
  if (followsFrames && recipeSteps.flatMap(withHeldSteps).some(readsEarlierFrames)) {
    notes.push(
      'The picture on show holds earlier frames too. A command or code for this one frame starts afresh at it.',
    );
  }
  return notes;
}

function readsEarlierFrames(step: Step): boolean {
  return step.op === 'blendFrames' || step.op === 'temporalDenoise' || Boolean((step as Values).smoothMs);
}
