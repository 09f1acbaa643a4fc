import type { BigIntStats } from 'node:fs';
import { resolve } from 'node:path';
import { type Abortable, throwIfAborted } from '../core/async/abort.js';
import { ignore } from '../core/async/promises.js';
import { forEachConcurrently } from '../core/async/semaphore.js';
import { KilnError } from '../core/errors.js';
import { alreadyExists, readFailure } from '../node/files.js';
import { stat } from '../node/fs.js';
import { Journal, type Stamp, vouchesFor } from './journal.js';
import { type OutputFormat, outputFormatOf } from './output-formats.js';
import { OutputPattern } from './output-pattern.js';
import { type Found, search } from './search.js';

export interface PlanOptions extends Abortable {
  /** A pattern with `{name}`, `{dir}` and `{ext}`, or a folder. */
  output: string;
  /** By default, the one that each output's extension names. */
  format?: OutputFormat;
  /** Replace files that exist. Without it, each of them is a failure. */
  overwrite?: boolean;
  /** Skip the files that are done, and redo those whose input or steps have changed. */
  resume?: boolean;
}

/** What a plan needs to know of the steps. */
export interface StepFacts {
  /** The fingerprint of the preset. */
  readonly recipe: string;
  /** The overlays, tables, recipes and shaders. */
  readonly files: readonly string[];
}

/** A file that is to be converted. */
export interface BatchItem {
  readonly input: string;
  readonly output: string;
  readonly format: OutputFormat;
  /** Taken before the input is read, so that a change during the run is seen by the next one. */
  readonly stamp: Stamp;
  /** Whether there is a file at the output, which may be replaced. */
  readonly replaces: boolean;
  /** Whether a file at the output is an earlier output. */
  readonly isOurs: boolean;
  /** That file's modification time. */
  readonly outputModified?: string;
  /** A job that an earlier run queued for this output. It may have written the file there, or be yet to. */
  readonly earlierJob?: string;
}

/** A file with nothing to do: it is done or, with `error`, cannot be. */
export interface Settled {
  readonly input: string;
  readonly output?: string;
  readonly error?: KilnError;
}

export interface BatchPlan {
  readonly items: readonly BatchItem[];
  readonly settled: readonly Settled[];
  readonly ignored: number;
  readonly journal: Journal;
  /** The fingerprint of the preset. */
  readonly recipe: string;
}

/** `identity` and `existing.identity` tell files apart whatever links lead to them. */
interface Candidate extends Found {
  readonly input: string;
  readonly output: string;
  error?: KilnError;
  source?: Sighting;
  existing?: Sighting;
  isOurs?: boolean;
}

interface Sighting extends Stamp {
  readonly identity: string;
}

const LOOKUPS_AT_ONCE = 16;
const FOLDS_CASE = process.platform === 'darwin' || process.platform === 'win32';

export function stampOf({ size, mtimeNs }: BigIntStats): Stamp {
  return { size: Number(size), modified: `${mtimeNs}` };
}

/** Decides what becomes of each file, and writes nothing. It refuses a batch in which one file would destroy another. */
export async function planBatch(
  places: readonly string[],
  { recipe, files }: StepFacts,
  options: PlanOptions,
): Promise<BatchPlan> {
  const { signal } = options;
  const pattern = new OutputPattern(options.output, options.format);
  const { found, base, ignored } = await search(places, { except: pattern.folder, wanted: pattern.inputs, signal });
  const journal = await Journal.open(pattern.folder ?? base);
  const all = found.map((file): Candidate => ({ ...file, input: file.path, output: pattern.pathFor(file.path, base) }));
  // Outputs that lie among the inputs are not inputs on the next run.
  const ours = new Set(all.filter((file) => journal.find(file)).map(({ output }) => resolve(output)));
  const candidates = all.filter(({ input, isNamed }) => isNamed || !ours.has(resolve(input)));

  await forEachConcurrently(candidates, LOOKUPS_AT_ONCE, async (file) => {
    throwIfAborted(signal);
    if (file.error) return;
    file.source = await sight(file.input).catch((error: unknown) => {
      file.error = readFailure(file.input, error);
      return undefined;
    });
    file.existing = (await sight(file.output).catch(ignore)) ?? undefined;
    file.isOurs = file.existing && (await vouchesFor(journal.find(file), file.output, file.existing));
  });
  const stepFiles = files.map(async (input) => ({ input, source: await sight(input).catch(ignore) }));
  refuseClashes(
    candidates.filter(({ error }) => !error),
    await Promise.all(stepFiles),
  );

  const fates = candidates.map((file) => fateOf(file, journal, recipe, options));
  const items = fates.filter((fate) => 'stamp' in fate);
  return { items, settled: fates.filter((fate) => !('stamp' in fate)), ignored, journal, recipe };
}

async function sight(path: string): Promise<Sighting> {
  const entry = await stat(path, { bigint: true });
  // Some network file systems number no files.
  return { ...stampOf(entry), identity: entry.ino ? `${entry.dev}:${entry.ino}` : resolve(path) };
}

function refuseClashes(files: readonly Candidate[], stepFiles: readonly Pick<Candidate, 'input' | 'source'>[]): void {
  const refuse = (message: string): never => {
    throw new KilnError('invalid-parameter', message);
  };
  const inputs = new Map([...files, ...stepFiles].map(({ input, source }) => [source?.identity, input]));
  const outputs = new Map<string, string>();
  for (const { input, output } of files) {
    const key = FOLDS_CASE ? resolve(output).normalize().toLowerCase() : resolve(output);
    const advice = 'tell them apart with {name}, {dir} or {ext} in the output';
    if (outputs.has(key)) refuse(`${outputs.get(key)} and ${input} would both be written to ${output}; ${advice}`);
    outputs.set(key, input);
  }
  for (const { input, existing } of files) {
    const victim = existing && inputs.get(existing.identity);
    if (victim) refuse(`the output of ${input} would replace the input ${victim}; write to another folder or name`);
  }
}

function fateOf(file: Candidate, journal: Journal, recipe: string, options: PlanOptions): BatchItem | Settled {
  const { input, output, error, source, existing, isOurs = false } = file;
  if (!source) return { input, error };
  const stamp = { size: source.size, modified: source.modified };
  const note = journal.find(file);
  const isCurrent = note?.recipe === recipe && note.size === stamp.size && note.modified === stamp.modified;
  if (options.resume && existing && isCurrent && note.bytes === existing.size) return { input, output };
  // Resuming replaces only what is shown to be this input's output.
  const replaces = existing !== undefined && Boolean(options.overwrite || (options.resume && isOurs));
  const earlierJob = note?.job;
  if (existing && !replaces && !(options.resume && earlierJob)) return { input, output, error: alreadyExists(output) };
  try {
    return {
      input,
      output,
      stamp,
      format: options.format ?? outputFormatOf(output),
      replaces,
      isOurs,
      outputModified: existing?.modified,
      earlierJob,
    };
  } catch (unwritable) {
    return { input, output, error: unwritable as KilnError };
  }
}
