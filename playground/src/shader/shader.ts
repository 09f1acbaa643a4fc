import { type KilnImage, type PixelFunction, pixelFunction } from 'kiln-gpu';
import type { Parameters } from '../controls/parameter-form.js';
import type { Inputs } from '../model/inputs.js';
import type { Values } from '../model/steps.js';
import { type ShaderWork, valuesOf } from './shader-work.js';

/** A pixel function that has been parsed. */
export class Shader {
  readonly name = 'shader.wgsl';
  readonly text: string;
  readonly parameters: Parameters;
  /** The parameters that take an image. */
  readonly images: readonly string[];
  readonly #effect: PixelFunction<Values>;
  readonly #inputs: Inputs;

  constructor(text: string, inputs: Inputs) {
    this.text = text;
    this.#inputs = inputs;
    this.#effect = pixelFunction<Values>(text, { name: this.name });
    this.parameters = this.#effect.parameters;
    this.images = Object.keys(this.parameters).filter((key) => this.parameters[key].kind === 'image');
  }

  /** An image whose file the browser has not kept is the picture itself, until that is chosen again. */
  valuesIn(work: ShaderWork): Values {
    const values = valuesOf(this.parameters, work);
    const missing = this.images.filter((key) => !this.#inputs.get(values[key] as string));
    return { ...values, ...Object.fromEntries(missing.map((key) => [key, undefined])) };
  }

  /** `picture` is what the steps made `image` from. */
  apply(image: KilnImage, values: Values, picture: KilnImage): KilnImage {
    const images = this.images.map((key) => [key, this.#inputs.get(values[key] as string) ?? picture]);
    return image.shade(this.#effect, { ...values, ...Object.fromEntries(images) });
  }
}
