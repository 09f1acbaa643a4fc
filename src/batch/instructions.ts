import type { AnimationFrame, KilnAnimation } from '../api/animation/animation.js';
import type { KilnEngine } from '../api/engine.js';
import type { OpenOptions } from '../api/files/opening.js';
import { type InputFile, openInputs } from '../api/files/step-inputs.js';
import type { KilnVideo } from '../api/video/video.js';
import { isPlainObject, KilnError, locateErrors, show } from '../core/errors.js';
import { satisfying } from '../core/parameters.js';
import type { ImageNode } from '../graph/nodes.js';
import {
  type ApplyOptions,
  checkStep,
  checkSteps,
  inputsNamedBy,
  lowerStep,
  lowerSteps,
} from '../operations/recipe.js';
import type { OperationTable, Step } from '../operations/registry.js';
import { isPath } from './paths.js';

/** Adds steps to the graph of a picture, or of each frame. */
export type Transform = (image: ImageNode) => ImageNode;

/** A step on an animation or a video as a whole. */
export interface AnimationEdit {
  edit(animation: KilnAnimation): KilnAnimation;
  editVideo(video: KilnVideo): KilnVideo;
}

/** A step that must see the pixels, of a picture or of all its frames, before it knows what to do. */
export interface MeasuredStep {
  readonly name: string;
  measure(frames: AsyncIterable<Frame> | Iterable<Frame>, signal?: AbortSignal): Promise<Transform>;
}

type Frame = Pick<AnimationFrame, 'image'>;

export type AnyTransform = Transform | AnimationEdit | MeasuredStep;

/** Steps that are data, and so can be sent to a worker. */
export interface StepList {
  readonly steps: readonly Step[];
  /** The path of each input that the steps name. */
  readonly inputs: Readonly<Record<string, string>>;
  /** The recipe's file. */
  readonly file?: string;
  /** A flag is one step, which needs no number in messages. */
  readonly isFlag?: boolean;
}

/** A step that is code: a shader, an edit of an animation, a trim, or a caller's function. */
export interface CodedStep {
  /** What messages call it. */
  readonly name: string;
  /** Plain data that changes whenever the result would. */
  readonly identity: unknown;
  readonly transform: AnimationEdit | MeasuredStep | ((image: ImageNode, inputs: ApplyOptions['inputs']) => ImageNode);
  /** The files that it is given, opened, under their names. */
  readonly inputs?: readonly InputFile[];
  /** The file that it was read from. */
  readonly file?: string;
}

export type Instruction = StepList | CodedStep;

export const INPUT_PATHS = satisfying<StepList['inputs']>(
  'inputs',
  'an object of paths',
  (it) => isPlainObject(it) && Object.values(it).every(isPath),
).default({});

export function inputFilesOf(operations: OperationTable, list: Instruction): readonly InputFile[] {
  if ('transform' in list) return list.inputs ?? [];
  return within(list, () => inputsNamedBy(operations, list.steps)).map(({ name, kind }) => {
    if (Object.hasOwn(list.inputs, name)) return { name, kind, path: list.inputs[name] };
    throw new KilnError('invalid-parameter', `the steps name the input ${show(name)}, and inputs has no file for it`);
  });
}

/** Opens the files that the steps name, and refuses steps that no picture could take. */
export async function transformOf(
  kiln: KilnEngine,
  instruction: Instruction,
  opening?: OpenOptions,
): Promise<AnyTransform> {
  const { session } = kiln;
  const inputs = await openInputs(kiln, inputFilesOf(session.operations, instruction), opening);
  if ('transform' in instruction) {
    const { transform } = instruction;
    return typeof transform === 'function' ? (image) => transform(image, inputs) : transform;
  }
  const { steps, isFlag } = instruction;
  if (isFlag) {
    checkStep(session, steps[0], inputs);
    return (image) => lowerStep(session, image, steps[0], inputs);
  }
  within(instruction, () => checkSteps(session, steps, inputs));
  return (image) => within(instruction, () => lowerSteps(session, image, steps, { inputs }));
}

function within<T>({ file }: StepList, action: () => T): T {
  return file === undefined ? action() : locateErrors(file, action);
}
