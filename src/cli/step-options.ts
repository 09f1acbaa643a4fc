import type { Command } from 'commander';
import type { KilnEngine } from '../api/engine.js';
import { openInputs } from '../api/step-inputs.js';
import { locateErrors, show } from '../core/errors.js';
import type { ImageNode } from '../graph/nodes.js';
import { readWholeFile } from '../node/files.js';
import { listInputs, lowerStep, lowerSteps } from '../operations/recipe.js';
import { parseRecipe } from '../operations/recipe-file.js';
import type { Step } from '../operations/registry.js';
import { addStepFlags } from './step-flags.js';
import { UsageError } from './terminal.js';

/** A flag's step or a recipe's steps, ready to add to a graph. */
export type Link = (image: ImageNode) => ImageNode;

/** Reads the files that a link needs. */
export type LinkLoader = (kiln: KilnEngine) => Promise<Link>;

/** Adds the operations' flags, `--recipe` and `--input`. `found` gets a way to load each link, in the order written. */
export function addStepOptions(command: Command, found: (load: LinkLoader) => void): void {
  const paths = new Map<string, string>();
  command
    .option('--recipe <file>', 'steps from a JSON recipe, at this place in the order')
    .option('--input <name=file>', 'an image or a .cube file that a recipe names; one flag for each')
    .on('option:recipe', (path: string) => found((kiln) => loadRecipe(kiln, path, paths)))
    .on('option:input', (text: string) => {
      const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (name === undefined) throw new UsageError(`--input: expected name=file, got ${show(text)}`);
      if (paths.has(name)) throw new UsageError(`--input: ${show(name)} is given twice`);
      paths.set(name, path);
    });
  addStepFlags(command, (step) => found((kiln) => loadStep(kiln, step as Step)));
}

/** In a flag, which the user typed, an input's name is its path. */
async function loadStep(kiln: KilnEngine, step: Step): Promise<Link> {
  const inputs = await openInputs(
    kiln,
    listInputs([step]).map((input) => ({ ...input, path: input.name })),
  );
  return (image) => lowerStep(kiln.session, image, step, inputs);
}

async function loadRecipe(kiln: KilnEngine, file: string, paths: ReadonlyMap<string, string>): Promise<Link> {
  const bytes = await readWholeFile(file, kiln.session.settings.maxFileBytes);
  const recipe = locateErrors(file, () => parseRecipe(bytes));
  const files = locateErrors(file, () => listInputs(recipe)).map(({ name, kind }) => {
    const path = paths.get(name);
    if (path !== undefined) return { name, kind, path };
    throw new UsageError(`${file} names the input ${show(name)}; give its file with --input ${show(`${name}=FILE`)}`);
  });
  const inputs = await openInputs(kiln, files);
  return (image) => locateErrors(file, () => lowerSteps(kiln.session, image, recipe, { inputs }));
}
