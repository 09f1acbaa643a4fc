import { describeOperations, type OperationInfo } from '../operations/descriptions.js';
import { type InputInfo, inputsNamedBy, type Recipe } from '../operations/recipe.js';
import { BUILT_IN_OPERATIONS, type OperationTable, type Step } from '../operations/registry.js';
import type { KilnEngine } from './engine.js';

/** Every built-in operation, in alphabetical order, and then any that `kiln` was given. */
export function listOperations(kiln?: KilnEngine): OperationInfo[] {
  return describeOperations(operationsOf(kiln));
}

/** The inputs that steps name, each once, in the order of their first use. Operations of your own need their engine. */
export function listInputs(steps: readonly Step[] | Recipe, kiln: KilnEngine): InputInfo[];
export function listInputs(steps: readonly Step[] | Recipe): InputInfo[];
export function listInputs(steps: readonly Step[] | Recipe, kiln?: KilnEngine): InputInfo[] {
  return inputsNamedBy(operationsOf(kiln), steps);
}

/** What is no engine counts as none, since `recipes.map(listInputs)` passes an index. */
function operationsOf(kiln: KilnEngine | undefined): OperationTable {
  return kiln?.session?.operations ?? BUILT_IN_OPERATIONS;
}
