import { isPlainObject, KilnError, show } from '../core/errors.js';
import { parseOptions, satisfying } from '../core/parameters.js';
import { suggest } from '../core/suggest.js';
import type { ImageNode } from '../graph/nodes.js';
import { type ImageInput, type InnerStep, type InputKind, isStepList, type KilnLut } from './inputs.js';
import {
  inputParametersOf,
  lowerWithin,
  mapSteps,
  type OperationTable,
  type ReadStep,
  readStep,
  type Scope,
  type Step,
  stepParametersOf,
} from './registry.js';

/** A chain of steps in the form that is stored as JSON. */
export interface Recipe {
  version: 1;
  steps: readonly Step[];
}

export interface ApplyOptions {
  /** The images and tables that the steps name. A name is never taken as a path. */
  inputs?: Readonly<Record<string, ImageInput | KilnLut>>;
}

/** An image or a table that steps name, and that whoever applies them must supply. */
export interface InputInfo {
  readonly name: string;
  readonly kind: InputKind;
}

type Inputs = Readonly<Record<string, unknown>>;

const RECIPE_KEYS = ['version', 'steps'];

export const APPLY_OPTIONS = {
  inputs: satisfying<Inputs>('inputs', 'an object of images and tables', isPlainObject, 'By name.').default({}),
};

/** Adds a list of steps, or a recipe's, to the graph. */
export function lowerSteps(scope: Scope, image: ImageNode, steps: unknown, options?: unknown): ImageNode {
  const { inputs } = parseOptions('apply', APPLY_OPTIONS, options);
  let result = image;
  forEachStep(scope, steps, (step) => {
    result = lowerStep(scope, result, step, inputs);
  });
  return result;
}

export function lowerStep(scope: Scope, image: ImageNode, step: unknown, inputs: Inputs = {}): ImageNode {
  const { op, parameters } = withInputs(scope, step, inputs);
  return lowerWithin(scope, image, op, parameters);
}

/** Finds what is wrong with steps whatever picture they are applied to. */
export function checkSteps(scope: Scope, steps: unknown, inputs: Inputs = {}): void {
  forEachStep(scope, steps, (step) => checkStep(scope, step, inputs));
}

export function checkStep(scope: Scope, step: unknown, inputs: Inputs = {}): void {
  const { op, operation, parameters } = withInputs(scope, step, inputs);
  const values = parseOptions(op, operation.parameters, parameters);
  for (const key of stepParametersOf(operation))
    mapSteps((values[key] ?? []) as unknown[], `${op}: `, (inner) => checkStep(scope, inner));
}

export function checkStepCount({ operations, settings: { maxSteps } }: Scope, steps: readonly unknown[]): void {
  const count = withInnerSteps(operations, steps).length;
  if (count <= maxSteps) return;
  throw new KilnError(
    'too-large',
    `${count} steps are over the limit of ${maxSteps}, which the maxSteps option raises`,
  );
}

/** The steps, each followed by those within it. They need not be valid. */
export function withInnerSteps<T>(operations: OperationTable, steps: readonly T[]): T[] {
  const found: T[] = [];
  const visit = (step: T): void => {
    found.push(step);
    const given: InnerStep = Object(step);
    const operation = operations.get(given.op);
    for (const key of operation ? stepParametersOf(operation) : []) {
      if (isStepList(given[key])) (given[key] as T[]).forEach(visit);
    }
  };
  steps.forEach(visit);
  return found;
}

function forEachStep(scope: Scope, steps: unknown, use: (step: unknown) => void): void {
  const list = stepsOf(steps);
  checkStepCount(scope, list);
  mapSteps(list, '', use);
}

/** Gives what takes the place of an input's name. `subject` says where the name stands. */
type Replacer = (name: string, kind: InputKind, subject: string) => unknown;

/** A copy of a step, with each input's name replaced, in the steps within it too. */
export function replaceInputs(operations: OperationTable, step: unknown, replace: Replacer): InnerStep {
  const { op, parameters } = readReplacing(operations, step, replace);
  return { op, ...parameters };
}

function readReplacing(operations: OperationTable, step: unknown, replace: Replacer): ReadStep {
  const { op, operation, parameters } = readStep(operations, step);
  for (const [key, kind] of inputParametersOf(operation)) {
    const name = parameters[key];
    if (typeof name === 'string') parameters[key] = replace(name, kind, `${op}: ${key}`);
  }
  for (const key of stepParametersOf(operation)) {
    const list = parameters[key];
    if (isStepList(list))
      parameters[key] = mapSteps(list, `${op}: `, (inner) => replaceInputs(operations, inner, replace));
  }
  return { op, operation, parameters };
}

function withInputs({ operations }: Scope, step: unknown, inputs: Inputs): ReadStep {
  return readReplacing(operations, step, (name, _, subject) => {
    if (Object.hasOwn(inputs, name)) return inputs[name];
    throw missingInput(subject, name, Object.keys(inputs));
  });
}

export function inputsNamedBy(operations: OperationTable, steps: unknown): InputInfo[] {
  const kinds = new Map<string, InputKind>();
  const note: Replacer = (name, kind) => {
    if ((kinds.get(name) ?? kind) !== kind) throw invalidRecipe(`${show(name)} names both an image and a table`);
    kinds.set(name, kind);
  };
  mapSteps(stepsOf(steps), '', (step) => replaceInputs(operations, step, note));
  return Array.from(kinds, ([name, kind]) => ({ name, kind }));
}

function missingInput(subject: string, name: string, supplied: readonly string[]): KilnError {
  const advice = supplied.length > 0 ? suggest(name, supplied) : 'supply it with apply(steps, { inputs })';
  return new KilnError('invalid-parameter', `${subject} names the input ${show(name)}, which is missing; ${advice}`);
}

export function stepsOf(steps: unknown): unknown[] {
  return Array.isArray(steps) ? steps : stepsOfRecipe(steps);
}

export function stepsOfRecipe(recipe: unknown): unknown[] {
  if (!isPlainObject(recipe)) {
    throw invalidRecipe(`a recipe must be { "version": 1, "steps": [...] }, got ${show(recipe)}`);
  }
  if ('version' in recipe && recipe.version !== 1) {
    const advice = typeof recipe.version === 'number' && recipe.version > 1 ? '; it needs a newer Kiln' : '';
    throw invalidRecipe(`a recipe's version must be 1, got ${show(recipe.version)}${advice}`);
  }
  const unknown = Object.keys(recipe).find((key) => !RECIPE_KEYS.includes(key));
  if (unknown !== undefined) {
    throw invalidRecipe(`a recipe has no key ${show(unknown)}; ${suggest(unknown, RECIPE_KEYS)}`);
  }
  if (!('version' in recipe)) throw invalidRecipe('a recipe must have "version": 1');
  if (!Array.isArray(recipe.steps)) throw invalidRecipe(`a recipe's steps must be a list, got ${show(recipe.steps)}`);
  return recipe.steps;
}

export function invalidRecipe(message: string): KilnError {
  return new KilnError('invalid-recipe', message);
}
