import type { ParameterInfo } from 'kiln-gpu';
import { type Parameters, vectorLength } from '../controls/parameter-form.js';
import type { Range } from '../controls/slider.js';
import { type InputMarks, type Inputs, readMarks } from '../model/inputs.js';
import type { StoredForm } from '../model/shelf.js';
import type { Values } from '../model/steps.js';
import { clamp } from '../ui/numbers.js';

/** A value that the user gave. It counts while its parameter is declared with the same type and default. */
interface Setting {
  readonly value: unknown;
  readonly declared: string;
}

/** All that the user has made in the Shader tab. Settings outlive their parameters, which come and go in typing. */
export interface ShaderWork {
  readonly text: string;
  readonly settings: Readonly<Record<string, Setting>>;
  /** Only as it is stored. */
  readonly inputs?: InputMarks;
}

export const STORED_SHADER: StoredForm<ShaderWork> = {
  kind: 'shader',
  read(stored) {
    const { text, settings, inputs } = stored as ShaderWork;
    return { text: text.toString(), settings: { ...settings }, inputs: readMarks(inputs) };
  },
  readOriginal: (text) => ({ text, settings: {} }),
};

export function withInputMarks(work: ShaderWork, inputs: Inputs): ShaderWork {
  return { ...work, inputs: inputs.marksOf(Object.values(work.settings).map(({ value }) => value)) };
}

/** A stored shader, once the images that it names are open again. */
export async function reopenShader({ text, settings, inputs: marks }: ShaderWork, inputs: Inputs): Promise<ShaderWork> {
  const names = await inputs.reopen(marks);
  const renamed = (setting: Setting): Setting => ({
    ...setting,
    value: names.get(setting?.value as string) ?? setting?.value,
  });
  return { text, settings: Object.fromEntries(Object.entries(settings).map(([key, it]) => [key, renamed(it)])) };
}

/** Without a `@range`, a slider goes from 0 to twice the default, and at least to 1, or to 10 for a whole number. */
export function rangeOf(info: ParameterInfo): Range {
  const twice = [info.default ?? 0].flat().map((part) => 2 * Number(part));
  const { min = Math.min(0, ...twice), max = Math.max(info.kind === 'integer' ? 10 : 1, ...twice) } = info;
  return [min, max];
}

export function withSetting(work: ShaderWork, key: string, info: ParameterInfo, value: unknown): ShaderWork {
  return { ...work, settings: { ...work.settings, [key]: { value, declared: declarationOf(info) } } };
}

/** Each parameter's value, kept within its range. An image's is the name of an input, or nothing for the picture itself. */
export function valuesOf(parameters: Parameters, { settings }: ShaderWork): Values {
  return Object.fromEntries(
    Object.entries(parameters).map(([key, info]) => {
      const { min = -Infinity, max = Infinity } = info;
      const inRange = (value: unknown): unknown =>
        Array.isArray(value) ? value.map(inRange) : typeof value === 'number' ? clamp(value, min, max) : value;
      const given = settings[key]?.declared === declarationOf(info) ? settings[key].value : undefined;
      return [key, inRange(given) ?? firstValueOf(info)];
    }),
  );
}

function declarationOf(info: ParameterInfo): string {
  return JSON.stringify([info.kind, info.length, info.expected.includes('whole'), info.default]);
}

function firstValueOf(info: ParameterInfo): unknown {
  if (info.default !== undefined) return info.default;
  if (info.kind === 'boolean') return false;
  if (info.kind === 'image') return undefined;
  const least = info.min ?? 0;
  const length = info.length ?? vectorLength(info);
  return length ? Array(length).fill(least) : least;
}
