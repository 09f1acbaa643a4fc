import type { ColorSpace } from '../core/color-spaces.js';
import { isPlainObject, KilnError, locateErrors, show } from '../core/errors.js';
import { parseOptions } from '../core/parameters.js';
import { checkPixelCount } from '../core/pixels.js';
import { closest, suggest } from '../core/suggest.js';
import { currentFrameState } from '../graph/frame-state.js';
import { type ImageNode, pointwiseNode } from '../graph/nodes.js';
import { convertColors } from '../kernels/color/space/transform-light.js';
import * as all from './all.js';
import { type CustomStep, isCustomName, type PluginInfo } from './custom.js';
import { checkSameEngine, type ImageInput, INPUT_KINDS, type InputKind, isStep, type KilnLut } from './inputs.js';
import type { Operation, OptionsOf } from './operation.js';

export type Operations = typeof all;
export type OperationName = keyof Operations;

type WithNamedInputs<Options> = {
  [Key in keyof Options]: NonNullable<Options[Key]> extends ImageInput | KilnLut ? Options[Key] | string : Options[Key];
};

/** One operation and its parameters, as data. An image or a table may be given as the name of an input. */
export type Step =
  { [Name in OperationName]: { op: Name } & WithNamedInputs<OptionsOf<Operations[Name]>> }[OperationName] | CustomStep;

/** A user's operation, once it is checked. It is made of steps, so it needs the engine. */
export interface CheckedOperation extends Omit<Operation, 'lower'> {
  lowerIn(scope: Scope, image: ImageNode, values: Record<string, unknown>): ImageNode;
}

export type AnyOperation = (Operation | CheckedOperation) & { readonly plugin?: PluginInfo };

/** The operations that steps may name. */
export type OperationTable = ReadonlyMap<string, AnyOperation>;

/** An engine's session, as this layer sees it. */
export interface Scope {
  readonly settings: { readonly maxPixels: number; readonly maxSteps: number; readonly maxRadius?: number };
  readonly operations: OperationTable;
}

const builtIn = all as unknown as Readonly<Record<OperationName, Operation>>;

export const OPERATION_NAMES = (Object.keys(all) as OperationName[]).sort();

export const BUILT_IN_OPERATIONS: OperationTable = new Map(OPERATION_NAMES.map((name) => [name, builtIn[name]]));

export function operationNamed(operations: OperationTable, name: unknown): AnyOperation {
  const operation = operations.get(name as string);
  if (operation) return operation;
  const names = [...operations.keys()];
  const meant = closest(String(name), names.filter(isCustomName));
  const advice = isCustomName(name)
    ? `load it with --plugin, or use an engine that has it in its operations${meant ? `; or did you mean ${meant}?` : ''}`
    : suggest(String(name), names);
  throw new KilnError('unknown-operation', `unknown operation ${show(name)}; ${advice}`);
}

type InputParameters = readonly (readonly [key: string, kind: InputKind])[];

/** The parameters that hold more than plain values. */
interface Holders {
  readonly inputs: InputParameters;
  readonly steps: readonly string[];
}

/** Every call of an operation asks for them, and so does every change to a live chain. */
const holders = new WeakMap<AnyOperation, Holders>();

function holdersOf(operation: AnyOperation): Holders {
  const known = holders.get(operation);
  if (known) return known;
  const kinds = Object.entries(operation.parameters).map(([key, { info }]) => [key, info.kind]);
  const found = {
    inputs: kinds.flatMap(([key, kind]) => INPUT_KINDS.filter((it) => it === kind).map((it) => [key, it] as const)),
    steps: kinds.filter(([, kind]) => kind === 'steps').map(([key]) => key),
  };
  holders.set(operation, found);
  return found;
}

/** The parameters that take an image or a table. */
export function inputParametersOf(operation: AnyOperation): InputParameters {
  return holdersOf(operation).inputs;
}

/** The parameters that take steps. */
export function stepParametersOf(operation: AnyOperation): readonly string[] {
  return holdersOf(operation).steps;
}

export interface ReadStep {
  readonly op: string;
  readonly operation: AnyOperation;
  readonly parameters: Record<string, unknown>;
}

export function readStep(operations: OperationTable, step: unknown): ReadStep {
  if (isStep(step)) {
    const { op, ...parameters } = step;
    return { op, operation: operationNamed(operations, op), parameters };
  }
  const misspelt = isPlainObject(step) && Object.keys(step).find((key) => /^op/i.test(key) && key !== 'opacity');
  const advice = misspelt ? `; write ${show(misspelt)} as "op"` : '';
  throw new KilnError('invalid-recipe', `expected an object with an "op", got ${show(step)}${advice}`);
}

/** Errors get each step's number, after `prefix`. */
export function mapSteps<T>(steps: readonly unknown[], prefix: string, use: (step: unknown) => T): T[] {
  return [...steps].map((step, i) => locateErrors(`${prefix}step ${i + 1}`, () => use(step)));
}

/** Checks `argument`, an object of parameters or a bare first one, and adds the operation to the graph. */
export function lowerOperation(image: ImageNode, name: OperationName, argument: unknown): ImageNode {
  const operation = builtIn[name];
  const values = parseOptions(name, operation.parameters, optionsFor(operation, argument));
  operation.check?.(image, values);
  return operation.lower(image, values);
}

/** The same for a user's step, which must be within the engine's limits. Its images are taken to this one's colour space. */
export function lowerWithin(scope: Scope, image: ImageNode, name: string, argument: unknown): ImageNode {
  const operation = operationNamed(scope.operations, name);
  const options = optionsFor(operation, argument);
  const inputs = inputParametersOf(operation);
  for (const [key] of inputs) checkSameEngine(name, key, (options as Record<string, unknown> | null)?.[key], scope);
  const values: Record<string, unknown> = parseOptions(name, operation.parameters, options);
  if (operation.radius)
    checkRadius(name, operation.radius.of(values, image.type), scope.settings.maxRadius ?? operation.radius.limit);
  for (const [key, kind] of inputs) {
    if (kind === 'image' && values[key])
      values[key] = convertColors(values[key] as ImageNode, image.type.colorSpace as ColorSpace);
  }
  if ('lower' in operation) {
    for (const key of stepParametersOf(operation))
      values[key] = lowerInner(scope, image, name, values[key] as unknown[]);
  }
  operation.check?.(image, values);
  const state = currentFrameState();
  const result =
    (state && operation.lowerFrame?.(image, values, state)) ??
    ('lower' in operation ? operation.lower(image, values) : operation.lowerIn(scope, image, values));
  checkPixelCount(name, result.type.width, result.type.height, scope.settings.maxPixels);
  return result;
}

/** They start from the stored image. Fused with the steps before, each mask would compute all of those again. */
function lowerInner(scope: Scope, image: ImageNode, name: string, steps: readonly unknown[]): ImageNode {
  let result = pointwiseNode(image, { name: 'store', isolated: true }, image.type);
  mapSteps(steps, `${name}: `, (step) => {
    const { op, parameters } = readStep(scope.operations, step);
    result = lowerWithin(scope, result, op, parameters);
  });
  return convertColors(result, image.type.colorSpace as ColorSpace);
}

function checkRadius(name: string, radius: number, limit: number): void {
  if (radius <= limit) return;
  throw new KilnError(
    'too-large',
    `${name}: reading to a radius of ${radius} pixels is over the limit of ${limit}, which the maxRadius option raises`,
  );
}

function optionsFor({ bare }: AnyOperation, argument: unknown): unknown {
  return bare !== undefined && argument !== undefined && !isPlainObject(argument) ? { [bare]: argument } : argument;
}
