import type { ParameterInfo } from 'kiln-gpu';
import { type Parameters, vectorLength } from '../controls/parameter-form.js';
import type { Range } from '../controls/slider.js';
import type { Values } from '../model/steps.js';
import type { Source } from '../model/workspace.js';

/** Without a `@range`, a slider goes from 0 to twice the default, and at least to 1, or to 10 for a whole number. */
export function rangeOf(info: ParameterInfo): Range {
  const twice = [info.default ?? 0].flat().map((part) => 2 * Number(part));
  const { min = Math.min(0, ...twice), max = Math.max(info.kind === 'integer' ? 10 : 1, ...twice) } = info;
  return [min, max];
}

/** The value of each parameter once the text has changed. One whose declaration is as it was keeps its value. */
export function carryOver(parameters: Parameters, old?: { parameters: Parameters; values: Values }): Values {
  const declared = (info?: ParameterInfo): string => JSON.stringify([info?.expected, info?.default]);
  return Object.fromEntries(
    Object.entries(parameters).map(([key, info]) => {
      return [key, declared(old?.parameters[key]) === declared(info) ? old?.values[key] : firstValueOf(info)];
    }),
  );
}

export function firstValueOf(info: ParameterInfo): unknown {
  if (info.default !== undefined) return info.default;
  if (info.kind === 'boolean') return false;
  if (info.kind === 'image') return undefined;
  const least = info.min ?? 0;
  const length = info.length ?? vectorLength(info);
  return length ? Array(length).fill(least) : least;
}

/** An image parameter's value is the `Source` that was chosen for it, or nothing for the picture itself. */
export function withImagesAs(
  part: keyof Source,
  { parameters, values }: { parameters: Parameters; values: Values },
  picture: Source,
): Values {
  const resolved = (key: string): unknown =>
    parameters[key].kind === 'image' ? ((values[key] as Source | undefined) ?? picture)[part] : values[key];
  return Object.fromEntries(Object.keys(parameters).map((key) => [key, resolved(key)]));
}
