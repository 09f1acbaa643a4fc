import type { ColorSpace } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { type ParameterInfo, parseOptions, type Schema, satisfying } from '../../core/parameters.js';
import { applyPixelFunction, type CheckedValues } from '../../custom/pixel-function/pixel-pass.js';
import { type PixelProgram, readPixelProgram } from '../../custom/pixel-function/pixel-program.js';
import { type PixelShader, shaderOf } from '../../custom/pixel-function/pixel-shader.js';
import type { PixelContext, Twin } from '../../custom/pixel-function/twin-cpu.js';
import type { ImageNode } from '../../graph/nodes.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { anotherImage, checkSameEngine, type ImageInput } from '../../operations/inputs.js';
import { checkWgsl, sourceName } from './source-options.js';

export type { PixelContext };

/** What a twin is given, where the parameters' types are not named. */
export type ParameterValues = CheckedValues;

type AnyValue = ParameterValues[string] | ArrayLike<number | ArrayLike<number>> | ImageInput;

/** Where they are not named, `shade` also takes images, typed arrays and lists of vectors. */
export type ShadeValues<Values> =
  | Values
  | (ParameterValues extends Values
      ? string extends keyof Values
        ? Readonly<Record<string, AnyValue>>
        : never
      : never);

export interface PixelFunctionOptions<Values = ParameterValues> {
  /** What errors and profiles call it: its file's name, say. */
  name?: string;
  /** The same function in JavaScript, which the CPU backend then runs in place of the WGSL, and far more slowly. */
  cpu?: (context: PixelContext<Values>) => ArrayLike<number>;
}

/** An effect written in WGSL, for `image.shade()`. It belongs to no engine, and needs no disposal. */
export class PixelFunction<Values = ParameterValues> {
  /** Never set: it carries the type of the parameters to `shade`. */
  declare readonly types?: { values: Values };
  readonly name: string;
  /** Each `var<uniform>` and each image, with its default and range: enough to build a control for it. */
  readonly parameters: Readonly<Record<string, ParameterInfo>>;
  readonly #program: PixelProgram;
  readonly #shader: PixelShader;
  readonly #schema: Schema;
  readonly #twin: Twin<ParameterValues> | undefined;

  /** @internal */
  constructor(program: PixelProgram, twin: Twin<ParameterValues> | undefined) {
    const { module, parameters, images } = program;
    const entries = [
      ...parameters.map(({ name, parameter }) => [name, parameter] as const),
      ...images.map(({ name, doc }) => [name, anotherImage(doc)] as const),
    ];
    this.name = module.name;
    this.parameters = Object.fromEntries(entries.map(([name, { info }]) => [name, info]));
    this.#schema = Object.fromEntries(entries);
    this.#program = program;
    this.#shader = shaderOf(program);
    this.#twin = twin;
  }

  /** @internal Its images are taken to this one's colour space. With a `session`, they must be of that engine. */
  lower(image: ImageNode, given: unknown, session?: object): ImageNode {
    const [{ name }, program] = [this, this.#program];
    const values = parseOptions(name, this.#schema, given);
    const images = program.images.map(({ name: key }) => {
      if (session) checkSameEngine(name, key, (given as Record<string, unknown>)[key], session);
      return convertColors(values[key] as ImageNode, image.type.colorSpace as ColorSpace);
    });
    const parameters = values as CheckedValues;
    return applyPixelFunction(image, { name, program, shader: this.#shader, twin: this.#twin, parameters, images });
  }
}

/**
 * Makes an effect from WGSL that declares `fn pixel(color: vec4f, position: vec2i) -> vec4f`. Each `var<uniform>` and
 * each texture is a parameter. The WGSL is compiled when a result is first asked for.
 */
export function pixelFunction<Values = ParameterValues>(
  wgsl: string,
  options?: PixelFunctionOptions<Values>,
): PixelFunction<Values> {
  checkWgsl('pixelFunction', wgsl);
  const twin = satisfying<Twin<ParameterValues>>('function', 'a function', (it) => typeof it === 'function');
  const schema = { name: sourceName.default('pixel function'), cpu: twin.optional() };
  const { name, cpu } = parseOptions('pixelFunction', schema, options);
  const program = readPixelProgram({ name, text: wgsl });
  if (cpu && (program.images.length > 0 || program.supplied.includes('sample'))) {
    throw new KilnError(
      'invalid-parameter',
      `${name}: a twin cannot read images or call sample(); leave out the cpu option`,
    );
  }
  return new PixelFunction(program, cpu);
}
