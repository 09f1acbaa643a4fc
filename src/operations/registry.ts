import type { ColorSpace } from '../core/color-spaces.js';
import { isPlainObject, KilnError, show } from '../core/errors.js';
import { type ParameterInfo, parseOptions } from '../core/parameters.js';
import { checkPixelCount } from '../core/pixels.js';
import { suggest } from '../core/suggest.js';
import type { ImageNode } from '../graph/nodes.js';
import { convertColors } from '../kernels/color/space/transform-light.js';
import * as all from './all.js';
import { type ImageInput, INPUT_KINDS, type InputKind, isImage, type KilnLut } from './inputs.js';
import type { Operation, OptionsOf } from './operation.js';

export type Operations = typeof all;
export type OperationName = keyof Operations;

type WithNamedInputs<Options> = {
  [Key in keyof Options]: Options[Key] extends ImageInput | KilnLut ? Options[Key] | string : Options[Key];
};

/** One operation and its parameters, as data. An image or a table may be given as the name of an input. */
export type Step = {
  [Name in OperationName]: { op: Name } & WithNamedInputs<OptionsOf<Operations[Name]>>;
}[OperationName];

/** An engine's session, as this layer sees it. */
export interface Scope {
  readonly settings: { readonly maxPixels: number; readonly maxSteps: number; readonly maxRadius?: number };
}

/** An operation's declaration, as plain data. */
export interface OperationInfo {
  readonly name: OperationName;
  readonly summary: string;
  readonly parameters: Readonly<Record<string, ParameterInfo>>;
  /** The parameter that may be given without its name. */
  readonly bare?: string;
  /** In Markdown: the formula, and whatever else the summary leaves out. */
  readonly details?: string;
  /** Parameters that show what it does, as a recipe's step would have them. */
  readonly example: Readonly<Record<string, unknown>>;
  /** For a filter, how many pixels away it may read, unless the engine's `maxRadius` says otherwise. */
  readonly maxRadius?: number;
}

const operations = all as unknown as Readonly<Record<OperationName, Operation>>;

export const OPERATION_NAMES = (Object.keys(all) as OperationName[]).sort();

/** Every operation, in alphabetical order. */
export function listOperations(): OperationInfo[] {
  return OPERATION_NAMES.map((name) => {
    const { summary, details, parameters, bare, radius, example = {} } = operations[name];
    const infos = Object.entries(parameters).map(([key, { info }]) => [key, { ...info }]);
    return { name, summary, details, parameters: Object.fromEntries(infos), bare, example, maxRadius: radius?.limit };
  });
}

export function operationNamed(name: unknown): OperationName {
  const known = OPERATION_NAMES.find((candidate) => candidate === name);
  if (known) return known;
  throw new KilnError(
    'unknown-operation',
    `unknown operation ${show(name)}; ${suggest(String(name), OPERATION_NAMES)}`,
  );
}

export function regimesOf(name: OperationName): NonNullable<Operation['regimes']> {
  return operations[name].regimes ?? [];
}

const INPUT_PARAMETERS = new Map(
  OPERATION_NAMES.map((name) => [
    name,
    Object.entries(operations[name].parameters).flatMap(([key, { info }]) =>
      INPUT_KINDS.filter((kind) => kind === info.kind).map((kind) => [key, kind] as const),
    ),
  ]),
);

/** The parameters that take an image or a table. */
export function inputParametersOf(name: OperationName): readonly (readonly [key: string, kind: InputKind])[] {
  return INPUT_PARAMETERS.get(name) ?? [];
}

/** Checks `argument`, an object of parameters or a bare first one, and adds the operation to the graph. */
export function lowerOperation(image: ImageNode, name: OperationName, argument: unknown): ImageNode {
  return operations[name].lower(image, valuesFor(name, argument));
}

/** The same for a user's step, which must be within the engine's limits. Its images are taken to this one's colour space. */
export function lowerWithin(scope: Scope, image: ImageNode, name: OperationName, argument: unknown): ImageNode {
  for (const [key] of inputParametersOf(name)) {
    const input = (optionsFor(operations[name], argument) as Record<string, unknown> | null | undefined)?.[key];
    if (!isImage(input) || input.session === scope) continue;
    const advice = 'open it with this one, or pass its pixels() to fromPixels()';
    throw new KilnError('invalid-parameter', `${name}: ${key} belongs to another engine; ${advice}`);
  }
  const operation = operations[name];
  const values = valuesFor(name, argument);
  if (operation.radius)
    checkRadius(name, operation.radius.of(values), scope.settings.maxRadius ?? operation.radius.limit);
  for (const [key, kind] of inputParametersOf(name)) {
    if (kind === 'image' && values[key])
      values[key] = convertColors(values[key] as ImageNode, image.type.colorSpace as ColorSpace);
  }
  const result = operation.lower(image, values);
  checkPixelCount(name, result.type.width, result.type.height, scope.settings.maxPixels);
  return result;
}

function checkRadius(name: OperationName, radius: number, limit: number): void {
  if (radius <= limit) return;
  throw new KilnError(
    'too-large',
    `${name}: reading to a radius of ${radius} pixels is over the limit of ${limit}, which the maxRadius option raises`,
  );
}

function valuesFor(name: OperationName, argument: unknown): Record<string, unknown> {
  return parseOptions(name, operations[name].parameters, optionsFor(operations[name], argument));
}

function optionsFor({ bare }: Operation, argument: unknown): unknown {
  return bare !== undefined && argument !== undefined && !isPlainObject(argument) ? { [bare]: argument } : argument;
}
