// What stands in Redis. docs/guides/queue.md describes the format.

import { INPUT_PATHS, inputFilesOf } from '../batch/instructions.js';
import { OUTPUT_FORMAT, type OutputFormat, outputFormatOf } from '../batch/output-formats.js';
import { isPath } from '../batch/paths.js';
import { FILE_OPTIONS, type FileOptions, type Preset, revisionsOf } from '../batch/preset.js';
import { isPlainObject, KilnError, type KilnErrorCode } from '../core/errors.js';
import { parseOptions, satisfying } from '../core/parameters.js';
import { type Recipe, replaceInputs, stepsOfRecipe } from '../operations/recipe.js';
import type { Step } from '../operations/registry.js';

const VERSION = 1;

/** A job of this name leaves alone a file that is in its way. The name says so, since older workers refuse a new key. */
export const CREATING_JOB = 'create';
export const REPLACING_JOB = 'apply';
/** How long a finished job stays in Redis. */
export const KEPT_SECONDS = 7 * 86_400;

/** Its paths start from the shared folder. */
export interface Job {
  readonly version: typeof VERSION;
  readonly input: string;
  readonly output: string;
  readonly format: OutputFormat;
  readonly recipe: Recipe;
  readonly inputs: Readonly<Record<string, string>>;
  readonly options: FileOptions;
  /** Only where the steps name a plugin's operation: the code that they are meant for, by operation. */
  readonly revisions?: Readonly<Record<string, unknown>>;
}

/** The part that all the jobs of a batch share. */
export type JobSteps = Pick<Job, 'recipe' | 'inputs' | 'options' | 'revisions'>;

/** Limits are each worker's own affair. */
const { maxTotalPixels: _pixels, maxDurationMs: _duration, repeats: _repeats, ...JOB_OPTIONS } = FILE_OPTIONS;

const PATH = satisfying<string>('text', 'a path within the shared folder', isPath);
const OBJECT = satisfying<Record<string, unknown>>('object', 'an object', isPlainObject);

const JOB = {
  version: satisfying('integer', `${VERSION}`, (it) => it === VERSION),
  input: PATH,
  output: PATH,
  format: OUTPUT_FORMAT.optional(),
  recipe: OBJECT,
  inputs: INPUT_PATHS,
  options: OBJECT.default({}),
  revisions: OBJECT.optional(),
};

export function makeJob(files: Pick<Job, 'input' | 'output' | 'format'>, steps: JobSteps): Job {
  return { version: VERSION, ...files, ...steps };
}

/** The steps' own parameters are checked as they are loaded. */
export function parseJob(data: unknown): Job {
  if (isPlainObject(data) && typeof data.version === 'number' && data.version > VERSION) {
    const message = `job: version must be ${VERSION}, got ${data.version}; it needs a newer Kiln`;
    throw new KilnError('invalid-parameter', message);
  }
  const job = parseOptions('job', JOB, data);
  const format = job.format ?? outputFormatOf(job.output);
  parseOptions('job: options', JOB_OPTIONS, job.options);
  return { ...job, version: VERSION, format, recipe: { version: 1, steps: stepsOfRecipe(job.recipe) as Step[] } };
}

/** Joins flags and recipes into one recipe, in which each input is named by its path in the shared folder. */
export function stepsOfJobs(preset: Preset, share: (path: string) => string): JobSteps {
  const { instructions, options, operations, plugins } = preset;
  const refuse = (name: string): never => {
    throw new KilnError('invalid-parameter', `${name} cannot be queued: a job holds only the steps of a recipe`);
  };
  if (options.repeats !== undefined) refuse('--repeats');
  const paths: string[] = [];
  const steps = instructions.flatMap((list) => {
    if ('transform' in list) return refuse(list.name);
    for (const { path } of inputFilesOf(operations, list)) paths.push(share(path));
    return list.steps.map((step) => replaceInputs(operations, step, (name) => share(list.inputs[name])));
  });
  return {
    recipe: { version: 1, steps: steps as Step[] },
    inputs: Object.fromEntries(paths.map((path) => [path, path])),
    options: Object.fromEntries(Object.entries(options).filter(([key]) => Object.hasOwn(JOB_OPTIONS, key))),
    ...(plugins.size > 0 && { revisions: revisionsOf(preset) }),
  };
}

/** BullMQ keeps only an error's message, so the code goes in front of it. */
export function reasonOfFailure({ code, message }: KilnError): string {
  return `${code}: ${message}`;
}

/** A reason with no code is BullMQ's own, as for a job that has outlived too many workers. */
export function failureOfReason(reason: string): KilnError {
  const [, code = 'queue-failed', message = reason] = /^([a-z-]+): (.*)$/s.exec(reason) ?? [];
  return new KilnError(code as KilnErrorCode, message);
}
