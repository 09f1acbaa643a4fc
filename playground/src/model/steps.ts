import { listOperations, type OperationInfo, type Step } from 'kiln-gpu';

export type Values = Readonly<Record<string, unknown>>;
export type Size = { readonly width: number; readonly height: number };

/** A step as the user has it. Its values are those of a recipe, so an image or a table is a file's name. */
export interface EditStep {
  readonly id: number;
  readonly op: string;
  readonly values: Values;
  readonly enabled: boolean;
  /** It came with the sample, and the user has changed none of its values. */
  readonly isStarter?: boolean;
}

export const OPERATIONS: ReadonlyMap<string, OperationInfo> = new Map(listOperations().map((it) => [it.name, it]));

const SHEAR = [
  [1, 0.2, 0],
  [0, 1, 0],
];

let lastId = 0;

export function newStep(op: string, values: Values, enabled = true): EditStep {
  return { id: ++lastId, op, values, enabled };
}

export const STARTER_STEPS: readonly EditStep[] = [
  newStep('sharpen', { sigma: 2, amount: 0.8 }),
  newStep('contrast', { amount: 1.2 }),
  newStep('saturate', { amount: 1.6 }),
].map((step) => ({ ...step, isStarter: true }));

export function editStepOf({ op, ...values }: Step): EditStep {
  return newStep(op, values);
}

export function operationOf({ op }: { op: string }): OperationInfo {
  return OPERATIONS.get(op) as OperationInfo;
}

export function recipeStepOf({ op, values }: EditStep): Step {
  return { op, ...values } as Step;
}

/** The parameters that take a file. */
export function inputKeysOf(step: { op: string }): string[] {
  const { parameters } = operationOf(step);
  return Object.keys(parameters).filter((key) => parameters[key].kind === 'image' || parameters[key].kind === 'lut');
}

/** Leaves out what is undefined. */
export function withValues(step: EditStep, changes: Values): EditStep {
  const entries = Object.entries({ ...step.values, ...changes }).filter(([, value]) => value !== undefined);
  return { id: step.id, op: step.op, values: Object.fromEntries(entries), enabled: step.enabled };
}

/** Parameters with no default may stand in for each other, as a blur's sigma and radius do. The newest wins. */
export function withoutRivals(step: EditStep, keys: readonly string[]): EditStep {
  const rivals = Object.entries(operationOf(step).parameters)
    .filter(([, { required, default: fallback }]) => !required && fallback === undefined)
    .map(([name]) => name);
  if (!keys.some((key) => rivals.includes(key))) return step;
  return withValues(step, Object.fromEntries(rivals.filter((it) => !keys.includes(it)).map((it) => [it, undefined])));
}

/** The operation's own example, unless that is a poor start, as one in the pixels of a small picture is. */
export function startingValues(op: string, { width, height }: Size): Values {
  const [x, y] = [Math.floor(width / 8), Math.floor(height / 8)];
  if (op === 'crop') return { x, y, width: width - 2 * x, height: height - 2 * y };
  if (op === 'rectify') {
    const [right, bottom] = [width - 1 - x, height - 1 - y];
    return {
      corners: [
        [x, y],
        [right, y],
        [right, bottom],
        [x, bottom],
      ],
    };
  }
  if (op === 'resize') return { width: Math.ceil(width / 2) };
  // This range is valid in either space, so the user can switch.
  if (op === 'inRange') return { min: [0.5, 0, 0], max: [1, 1, 0.6] };
  if (op === 'warp') return { matrix: SHEAR };
  if (op === 'underMask') return { steps: [{ op: 'exposure', stops: -1 }], linear: [0.5, 0.1, 0.5, 0.6] };
  if (op === 'grain') return { amount: 0.3 };
  // With several sliders, the user would first have to put back those that an example moves.
  if (op === 'tone' || op === 'colorMixer' || op === 'whiteBalance') return {};
  const files = inputKeysOf({ op });
  return Object.fromEntries(Object.entries(operationOf({ op }).example).filter(([key]) => !files.includes(key)));
}
