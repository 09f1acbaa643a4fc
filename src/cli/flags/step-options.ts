import type { Command } from 'commander';
import type { Instruction, StepList } from '../../batch/instructions.js';
import { locateErrors, show } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { readWholeFile } from '../../node/files.js';
import { inputsNamedBy } from '../../operations/recipe.js';
import { type OperationTable, operationNamed, type Step } from '../../operations/registry.js';
import { UsageError } from '../terminal.js';
import { addAnimationFlags } from './animation-steps.js';
import { addShaderFlag } from './shader-flag.js';
import { addStepFlags, flagOf } from './step-flags.js';
import { addTrimBorderFlag } from './trim-border.js';

/** Adds every flag that is a step. Once the command line is parsed, the result reads them in the order written. */
export function addStepOptions(
  command: Command,
  operations: OperationTable,
  { editsFiles = true } = {},
): () => Promise<Instruction[]> {
  const readers: (() => Instruction | Promise<Instruction>)[] = [];
  const paths = new Map<string, string>();
  command
    .option('--recipe <file>', 'steps from a JSON recipe, at this place in the order')
    .option('--input <name=file>', 'an image or a .cube file that a recipe names; one flag for each')
    .on('option:recipe', (path: string) => readers.push(() => readRecipe(operations, path, paths)))
    .on('option:input', (text: string) => {
      const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (name === undefined) throw new UsageError(`--input: expected name=file, got ${show(text)}`);
      if (paths.has(name)) throw new UsageError(`--input: ${show(name)} is given twice`);
      paths.set(name, path);
    });
  addStepFlags(command, operations, (step) => readers.push(() => listOfFlag(operations, step as Step, paths)));
  addShaderFlag(command, (read) => readers.push(read));
  for (const add of editsFiles ? [addTrimBorderFlag, addAnimationFlags] : [])
    add(command, (step) => readers.push(() => step));
  return async () => {
    const instructions: Instruction[] = [];
    for (const read of readers) instructions.push(await read());
    return instructions;
  };
}

/** In a flag, which the user typed, an input's name is its path. Steps within it may be a recipe's file, whose names are not. */
async function listOfFlag(
  operations: OperationTable,
  given: Step,
  paths: ReadonlyMap<string, string>,
): Promise<StepList> {
  const step: Record<string, unknown> = { ...given };
  let recipe: [key: string, file: string] | undefined;
  for (const [key, { info }] of Object.entries(operationNamed(operations, given.op).parameters)) {
    const text = step[key];
    if (typeof text !== 'string' || !['steps', 'shapes'].includes(info.kind)) continue;
    if (/^[[{]/.test(text)) step[key] = await readJson(flagOf(given.op), text);
    else if (info.kind === 'shapes') step[key] = await readJson(text, decodeText(await readWholeFile(text), text));
    else recipe = [key, text];
  }
  const inputs = Object.fromEntries(inputsNamedBy(operations, [step]).map(({ name }) => [name, name]));
  if (!recipe) return { steps: [step as Step], inputs, isFlag: true };
  const inner = await readRecipe(operations, recipe[1], paths);
  const steps = [{ ...step, [recipe[0]]: inner.steps } as Step];
  return { ...inner, steps, inputs: { ...inputs, ...inner.inputs }, isFlag: true };
}

/** Its errors say where the mistake lies. */
async function readJson(source: string, text: string): Promise<unknown> {
  const { parseJson } = await import('../../operations/recipe-file.js');
  return locateErrors(source, () => parseJson(text));
}

async function readRecipe(
  operations: OperationTable,
  file: string,
  paths: ReadonlyMap<string, string>,
): Promise<StepList> {
  const bytes = await readWholeFile(file);
  const { parseRecipe } = await import('../../operations/recipe-file.js');
  const { steps } = locateErrors(file, () => parseRecipe(bytes));
  const missing = locateErrors(file, () => inputsNamedBy(operations, steps)).find(({ name }) => !paths.has(name))?.name;
  if (missing === undefined) return { steps, inputs: Object.fromEntries(paths), file };
  const advice = `give its file with --input ${show(`${missing}=FILE`)}`;
  throw new UsageError(`${file} names the input ${show(missing)}; ${advice}`);
}
