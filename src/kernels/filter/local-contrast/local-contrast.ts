import { SPAN_PIXELS } from '../../../graph/cpu-pass.js';
import { type ImageNode, Input, pointwiseNode, sameRegion } from '../../../graph/nodes.js';
import lumaWgsl from '../../../kernel-kit/color/luma.wgsl';
import { imageInput } from '../../../kernel-kit/image/image.js';
import aboveMeanWgsl from './above-mean.wgsl';
import lumaPlaneWgsl from './luma-plane.wgsl';
import unsharpWgsl from './unsharp.wgsl';

/** A running mean of floats is good to about a millionth. Within this, a pixel counts as equal to its threshold. */
const TIE = 2e-6;

/** Moves each colour `amount` times its distance further from `blurred`, which may have a deeper format. */
export function unsharpMask(image: ImageNode, blurred: ImageNode, amount: number): ImageNode {
  return against(
    image,
    blurred,
    { name: 'sharpen', wgsl: unsharpWgsl, entry: 'unsharp', gray: image.type.gray },
    amount,
  );
}

/** White where luma is above `means` less `offset`, and black elsewhere. */
export function aboveMean(image: ImageNode, means: ImageNode, offset: number): ImageNode {
  const wgsl = `${lumaWgsl}\n${aboveMeanWgsl}`;
  return against(image, means, { name: 'adaptiveThreshold', wgsl, entry: 'aboveMean', gray: true }, offset - TIE);
}

/** An opaque picture of the stored pixels' luma, unrounded. */
export function lumaPlane(image: ImageNode): ImageNode {
  const wgsl = `${lumaWgsl}\n${lumaPlaneWgsl}`;
  const cpu = () => ({ entry: 'lumaPlane', args: [] });
  return pointwiseNode(
    image,
    { name: 'luma', wgsl, bindings: {}, isolated: true, cpu },
    { format: 'f32', opaque: true, gray: true },
  );
}

/**
 * A step that compares an image with its own surroundings. It is a step on those, and reads the image as its second
 * input, so that on the CPU they go from their filter to this step a strip at a time.
 */
function against(
  image: ImageNode,
  surroundings: ImageNode,
  { name, wgsl, entry, gray }: { name: string; wgsl: string; entry: string; gray: boolean },
  strength: number,
): ImageNode {
  const { format, opaque } = image.type;
  const original = new Input(image, sameRegion);
  return pointwiseNode(
    surroundings,
    {
      name,
      wgsl: `${imageInput('original', format)}\n${wgsl}`,
      bindings: { original, strength },
      inputs: [original],
      isolated: true,
      cost: 8,
      cpu: (tile) => ({ entry, args: [tile.input(original), tile.scratch(16 * SPAN_PIXELS), strength] }),
    },
    { format, opaque, gray },
  );
}
