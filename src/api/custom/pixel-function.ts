import { type ParameterInfo, parseOptions, type Schema, satisfying } from '../../core/parameters.js';
import { applyPixelProgram, type ParameterValues } from '../../custom/pixel-function/pixel-pass.js';
import { type PixelProgram, readPixelProgram } from '../../custom/pixel-function/pixel-program.js';
import type { PixelContext, Twin } from '../../custom/pixel-function/twin-cpu.js';
import type { ImageNode } from '../../graph/nodes.js';
import { checkWgsl, sourceName } from './source-options.js';

export type { ParameterValues, PixelContext };

export interface PixelFunctionOptions<Values = ParameterValues> {
  /** What errors and profiles call it: its file's name, say. */
  name?: string;
  /** The same function in JavaScript, for the CPU backend. It returns red, green, blue and alpha. */
  cpu?: (context: PixelContext<Values>) => ArrayLike<number>;
}

/** An effect written in WGSL, for `image.shade()`. It belongs to no engine, and needs no disposal. */
export class PixelFunction<Values = ParameterValues> {
  /** Never set: it carries the type of the parameters to `shade`. */
  declare readonly types?: { values: Values };
  readonly name: string;
  /** Each `var<uniform>`, with its default and range: enough to build a control for it. */
  readonly parameters: Readonly<Record<string, ParameterInfo>>;
  readonly #program: PixelProgram;
  readonly #schema: Schema;
  readonly #twin: Twin<ParameterValues> | undefined;

  /** @internal */
  constructor(program: PixelProgram, twin: Twin<ParameterValues> | undefined) {
    const { module, parameters } = program;
    this.name = module.name;
    this.parameters = Object.fromEntries(parameters.map(({ name, parameter }) => [name, parameter.info]));
    this.#schema = Object.fromEntries(parameters.map(({ name, parameter }) => [name, parameter]));
    this.#program = program;
    this.#twin = twin;
  }

  /** @internal */
  lower(image: ImageNode, values: unknown): ImageNode {
    const parameters = parseOptions(this.name, this.#schema, values) as ParameterValues;
    return applyPixelProgram(image, this.#program, { name: this.name, twin: this.#twin, parameters });
  }
}

/**
 * Makes an effect from WGSL that declares `fn pixel(color: vec4f, position: vec2i) -> vec4f`. Each `var<uniform>` is
 * a parameter. The WGSL is compiled when a result is first asked for.
 */
export function pixelFunction<Values = ParameterValues>(
  wgsl: string,
  options?: PixelFunctionOptions<Values>,
): PixelFunction<Values> {
  checkWgsl('pixelFunction', wgsl);
  const twin = satisfying<Twin<ParameterValues>>('function', 'a function', (it) => typeof it === 'function');
  const schema = { name: sourceName.default('pixel function'), cpu: twin.optional() };
  const { name, cpu } = parseOptions('pixelFunction', schema, options);
  return new PixelFunction(readPixelProgram({ name, text: wgsl }), cpu);
}
