// What a recipe, a table or an awaited picture does to the steps.
import { listInputs, parseRecipe } from 'kiln-gpu';
import { messageOf, withoutExtension } from '../ui/text.js';
import { type FileUse, filesOfAll } from './step-files.js';
import { editStepOf } from './steps.js';
import type { Workspace } from './workspace.js';

/** Gives a file to the steps that wait for it, by its name with or without the extension. Says whether any did. */
export async function supply(workspace: Workspace, file: File, kind: FileUse['kind']): Promise<boolean> {
  const waits = ({ name, kind: wanted }: FileUse): boolean => {
    if (name === undefined || wanted !== kind || workspace.inputs.get(name)) return false;
    return [file.name, withoutExtension(file.name)].includes(name.replace(/.*[/\\]/, ''));
  };
  const awaited = filesOfAll(workspace.history.present).filter(waits);
  if (awaited.length === 0) return false;
  const opened = await workspace.openInput(file, kind);
  workspace.renameInputs(new Map(awaited.map(({ name }) => [name, opened])));
  return true;
}

/** Adds a step for a table, unless one waits for it. Gives false, and adds none, where a step has it already. */
export async function openTable(workspace: Workspace, file: File): Promise<boolean> {
  if (await supply(workspace, file, 'lut')) return true;
  const table = await workspace.openInput(file, 'lut');
  const isNew = !filesOfAll(workspace.history.present).some(({ name }) => name === table);
  if (isNew) workspace.add('lut', { table });
  return isNew;
}

/** A recipe with a mistake is refused whole. A step that lacks a file, or does not fit this picture, is no mistake. */
export async function openRecipe(workspace: Workspace, file: File): Promise<void> {
  try {
    const recipe = parseRecipe(new Uint8Array(await file.arrayBuffer()));
    // This checks that each step names an operation.
    listInputs(recipe);
    await workspace.mistakes.ready;
    for (const [i, step] of recipe.steps.entries()) {
      const mistake = workspace.mistakes.mistakeIn(step);
      if (mistake) throw new Error(`step ${i + 1}: ${mistake}`);
    }
    workspace.replace(recipe.steps.map(editStepOf));
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}`, { cause: error });
  }
}
