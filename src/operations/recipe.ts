import { isPlainObject, KilnError, locateErrors, reasonOf, show } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import type { ImageNode } from '../graph/nodes.js';
import { lowerOperation, operationNamed, type Step } from './registry.js';

/** A chain of steps in the form that is stored as JSON. */
export interface Recipe {
  version: 1;
  steps: readonly Step[];
}

const RECIPE_KEYS = ['version', 'steps'];

/** Reads a recipe's JSON. Its steps' parameters are checked when it is applied. */
export function parseRecipe(text: string): Recipe {
  if (typeof text !== 'string') throw invalid(`expected the text of a recipe, got ${show(text)}`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw invalid(`a recipe must be JSON: ${reasonOf(error)}`);
  }
  return { version: 1, steps: stepsOfRecipe(parsed) as Step[] };
}

/** Adds a list of steps, or a recipe's, to the graph. */
export function lowerSteps(image: ImageNode, steps: unknown): ImageNode {
  let result = image;
  for (const [i, step] of (Array.isArray(steps) ? steps : stepsOfRecipe(steps)).entries()) {
    result = locateErrors(`step ${i + 1}`, () => {
      if (!isPlainObject(step) || !('op' in step)) throw invalid(`expected an object with an "op", got ${show(step)}`);
      const { op, ...parameters } = step;
      return lowerOperation(result, operationNamed(op), parameters);
    });
  }
  return result;
}

function stepsOfRecipe(recipe: unknown): unknown[] {
  if (!isPlainObject(recipe)) throw invalid(`a recipe must be { "version": 1, "steps": [...] }, got ${show(recipe)}`);
  if ('version' in recipe && recipe.version !== 1) {
    const advice = typeof recipe.version === 'number' && recipe.version > 1 ? '; it needs a newer Kiln' : '';
    throw invalid(`a recipe's version must be 1, got ${show(recipe.version)}${advice}`);
  }
  const unknown = Object.keys(recipe).find((key) => !RECIPE_KEYS.includes(key));
  if (unknown !== undefined) throw invalid(`a recipe has no key ${show(unknown)}; ${suggest(unknown, RECIPE_KEYS)}`);
  if (!('version' in recipe)) throw invalid('a recipe must have "version": 1');
  if (!Array.isArray(recipe.steps)) throw invalid(`a recipe's steps must be a list, got ${show(recipe.steps)}`);
  return recipe.steps;
}

function invalid(message: string): KilnError {
  return new KilnError('invalid-recipe', message);
}
