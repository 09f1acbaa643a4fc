// Checks what a caller binds against what the kernel declares.

import type { ColorSpace } from '../../core/color-spaces.js';
import { isPlainObject, KilnError } from '../../core/errors.js';
import { integer, invalidParameter, parseOptions } from '../../core/parameters.js';
import { checkPixelCount } from '../../core/pixels.js';
import type { Bound } from '../../custom/kernel/kernel-pass.js';
import { lengthOfZeros, pack } from '../../custom/kernel/packing.js';
import type { BufferResource, ImageResource } from '../../custom/kernel/resources.js';
import { sourceNode, withChannels } from '../../graph/nodes.js';
import { bufferOf, rgbaOf } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { byteLengthOf, numbersIn, signatureOf } from '../../wgsl/layout.js';
import { ArrayQuery, KilnArray } from '../array/array.js';
import { KilnImage } from '../image/image.js';
import { KilnBuffer } from './buffer.js';

const SIDE = integer(1, 2 ** 30);

export function bindUniform(owner: string, { name, layout }: BufferResource, value: unknown): Uint8Array {
  if (value instanceof KilnArray || value instanceof ArrayQuery || value instanceof KilnBuffer) {
    throw invalidParameter(owner, `the uniform ${name}`, 'a plain value, or else be declared var<storage>', value);
  }
  return pack(owner, name, layout, value).bytes;
}

/** The images of one dispatch are all in `colorSpace`. */
export function bindImage(
  owner: string,
  resource: ImageResource,
  value: unknown,
  maxPixels: number,
  colorSpace: ColorSpace,
): Bound {
  const { name, format, writes } = resource;
  if (value instanceof KilnImage) {
    const node = withChannels(convertFormat(convertColors(value.node, colorSpace), format ?? value.format), 4);
    return { node, type: rgbaOf(node.type, node.type.format, { colorSpace }) };
  }
  if (!writes || !format || !isPlainObject(value)) {
    throw invalidParameter(owner, name, writes ? 'an image, or the { width, height } of a new one' : 'an image', value);
  }
  const { width, height } = parseOptions(`${owner}: ${name}`, { width: SIDE, height: SIDE }, value);
  checkPixelCount(`${owner}: ${name}`, width, height, maxPixels);
  return { type: rgbaOf({ width, height }, format, { colorSpace }) };
}

export function bindStorage(owner: string, resource: BufferResource, value: unknown): Bound {
  const { name, layout, writes } = resource;
  if (value instanceof KilnArray) return bindArray(owner, resource, value);
  if (value instanceof ArrayQuery) return bindArray(owner, resource, value.toArray());
  if (value instanceof KilnBuffer) {
    if (signatureOf(value.layout) === signatureOf(layout))
      return { type: value.node.type, node: value.node, length: value.length };
    const other = value.layout.name === layout.name ? `another kind of ${layout.name}` : value.layout.name;
    throw mistyped(owner, resource, `a buffer of ${other}`);
  }
  if (value instanceof KilnImage) throw mistyped(owner, resource, `an image, which needs var ${name}: texture_2d<f32>`);
  if (layout.kind === 'list' && isPlainObject(value)) {
    if (!writes) throw invalidParameter(owner, name, `a list (${layout.name})`, value);
    const length = lengthOfZeros(`${owner}: ${name}`, layout, value);
    return { type: bufferOf(byteLengthOf(layout, length)), length };
  }
  const { bytes, length } = pack(owner, name, layout, value);
  const node = sourceNode(bufferOf(bytes.length), bytes);
  return { type: node.type, node, length };
}

/** An array's numbers are taken as they lie, so the type must be made of such numbers, with no padding. */
function bindArray(owner: string, resource: BufferResource, array: KilnArray): Bound {
  const { layout } = resource;
  const { type, elements, count } = array.nodes;
  const numbers = numbersIn(layout);
  if (numbers?.type !== type) throw mistyped(owner, resource, `an array of ${type}`);
  if (layout.size !== 4 * numbers.count) throw mistyped(owner, resource, 'an array, which lacks the padding of a vec3');
  const length = array.capacity / numbers.count;
  const isOpen = layout.kind === 'list' && layout.count === undefined;
  if (isOpen ? !Number.isInteger(length) : array.length !== numbers.count) {
    throw mistyped(owner, resource, `an array of ${count ? 'up to ' : ''}${array.capacity} numbers`);
  }
  return { type: elements.type, node: elements, length, counted: count && { count, numbersPerItem: numbers.count } };
}

function mistyped(owner: string, { name, layout }: BufferResource, got: string): KilnError {
  return new KilnError('invalid-parameter', `${owner}: ${name} is declared as ${layout.name}, got ${got}`);
}
