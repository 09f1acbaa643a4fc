// WGSL's built-in functions on bits, and those that pack numbers into a word.
import type { Scalar } from '../scalar.js';
import { type ScalarName, scalarOf, vectorOf } from '../types.js';
import { dot, primitive } from './operators.js';
import { type Builtins, each, type Overload, overloads, type Scalars, WORDS } from './overloads.js';

/** From a float's bits to a half's: the difference of their exponents' biases, and of their mantissas' widths. */
const REBIAS = (127 - 15) << 23;
const DROPPED_BITS = 13;
const HALF_INFINITY = 0x7c00;

/** Swaps neighbouring bits, then pairs, and so on up to the two halves. */
function reverseBits(x: Scalar): Scalar {
  const masks = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff];
  const swap = (word: Scalar, mask: number, i: number): Scalar =>
    word
      .and(mask)
      .shl(1 << i)
      .or(word.shr(1 << i).and(mask));
  return masks.reduce(swap, x.as('u32')).as(x.type);
}

/** In a negative number, it is the first bit that differs from the sign. */
function firstLeadingBit(x: Scalar): Scalar {
  return (x.type === 'i32' ? x.xor(x.shr(31)) : x).apply('clz').from(31);
}

/** The part of a run of bits that lies within the word. */
function widthOf(offset: Scalar, count: Scalar): Scalar {
  return count.min(offset.min(32).from(32));
}

function extractBits(x: Scalar, offset: Scalar, count: Scalar): Scalar {
  const width = widthOf(offset, count);
  return width.eq(0).pick(0, x.shl(offset.add(width).from(32)).shr(width.from(32)));
}

function insertBits(x: Scalar, bits: Scalar, offset: Scalar, count: Scalar): Scalar {
  const width = widthOf(offset, count);
  const mask = width
    .eq(0)
    .pick(0, width.lift(-1).shr(width.from(32)).shl(offset))
    .as(x.type);
  return x.and(mask.not()).or(bits.shl(offset).and(mask));
}

/** Rounds to the nearest, ties to even. */
function toHalf(x: Scalar): Scalar {
  const magnitude = x.abs().as('u32');
  const rounding = magnitude
    .shr(DROPPED_BITS)
    .and(1)
    .add((1 << (DROPPED_BITS - 1)) - 1);
  const normal = magnitude.sub(REBIAS).add(rounding).shr(DROPPED_BITS).min(HALF_INFINITY);
  const subnormal = x
    .abs()
    .mul(2 ** 24)
    .apply('round')
    .to('u32');
  return x
    .abs()
    .lt(2 ** -14)
    .pick(subnormal, normal)
    .or(x.as('u32').shr(16).and(0x8000));
}

function fromHalf(bits: Scalar): Scalar {
  const magnitude = bits.and(0x7fff);
  const normal = magnitude.shl(DROPPED_BITS).add(magnitude.lt(HALF_INFINITY).pick(bits.lift(REBIAS), 2 * REBIAS));
  const subnormal = magnitude
    .as('i32')
    .to('f32')
    .mul(2 ** -24)
    .as('u32');
  return magnitude.lt(0x400).pick(subnormal, normal).or(bits.and(0x8000).shl(16)).as('f32');
}

/** `field` gives an integer whose low bits are kept. */
function packing(count: number, scalar: ScalarName, field: (x: Scalar) => Scalar): Overload[] {
  const bits = 32 / count;
  const placed = (x: Scalar, i: number): Scalar =>
    field(x)
      .as('u32')
      .and(2 ** bits - 1)
      .shl(i * bits);
  const pack = (vector: Scalars): Scalars => [vector.map(placed).reduce((word, it) => word.or(it))];
  return overloads(`${count}`, [scalar], pack, () => scalarOf('u32'));
}

/** As `i32`, each has its sign extended. */
function fieldsOf(word: Scalar, count: number, type: ScalarName): Scalars {
  const bits = 32 / count;
  return Array.from({ length: count }, (_, i) =>
    word
      .as(type)
      .shl(32 - bits * (i + 1))
      .shr(32 - bits),
  );
}

function unpacking(
  count: number,
  from: ScalarName,
  to: ScalarName,
  value = (field: Scalar): Scalar => field,
): Overload[] {
  return overloads(
    'S',
    ['u32'],
    ([word]) => fieldsOf(word, count, from).map(value),
    () => vectorOf(to, count),
  );
}

function packedDot(type: ScalarName): Overload[] {
  return overloads(
    'SS',
    ['u32'],
    ([a], [b]) => [dot(fieldsOf(a, 4, type), fieldsOf(b, 4, type))],
    () => scalarOf(type),
  );
}

const toLevel =
  (low: number, top: number) =>
  (x: Scalar): Scalar =>
    x.clamp(low, 1).mul(top).add(0.5).apply('floor').to('i32');
const fromLevel =
  (top: number) =>
  (level: Scalar): Scalar =>
    level.as('i32').to('f32').div(top).max(-1);

export const BIT_FUNCTIONS: Builtins = {
  countLeadingZeros: overloads('T', WORDS, primitive('clz')),
  countTrailingZeros: overloads('T', WORDS, primitive('ctz')),
  countOneBits: overloads('T', WORDS, primitive('popcnt')),
  firstLeadingBit: overloads('T', WORDS, each(firstLeadingBit)),
  firstTrailingBit: overloads(
    'T',
    WORDS,
    each((x) => x.eq(0).pick(-1, x.apply('ctz'))),
  ),
  reverseBits: overloads('T', WORDS, each(reverseBits)),
  extractBits: overloads('Tuu', WORDS, each(extractBits)),
  insertBits: overloads('TTuu', WORDS, each(insertBits)),
  quantizeToF16: overloads(
    'T',
    ['f32'],
    each((x) => fromHalf(toHalf(x))),
  ),
  dot4U8Packed: packedDot('u32'),
  dot4I8Packed: packedDot('i32'),

  pack4x8unorm: packing(4, 'f32', toLevel(0, 255)),
  pack4x8snorm: packing(4, 'f32', toLevel(-1, 127)),
  pack2x16unorm: packing(2, 'f32', toLevel(0, 65535)),
  pack2x16snorm: packing(2, 'f32', toLevel(-1, 32767)),
  pack2x16float: packing(2, 'f32', toHalf),
  pack4xU8: packing(4, 'u32', (x) => x),
  pack4xI8: packing(4, 'i32', (x) => x),
  pack4xU8Clamp: packing(4, 'u32', (x) => x.min(255)),
  pack4xI8Clamp: packing(4, 'i32', (x) => x.clamp(-128, 127)),

  unpack4x8unorm: unpacking(4, 'u32', 'f32', fromLevel(255)),
  unpack4x8snorm: unpacking(4, 'i32', 'f32', fromLevel(127)),
  unpack2x16unorm: unpacking(2, 'u32', 'f32', fromLevel(65535)),
  unpack2x16snorm: unpacking(2, 'i32', 'f32', fromLevel(32767)),
  unpack2x16float: unpacking(2, 'u32', 'f32', fromHalf),
  unpack4xU8: unpacking(4, 'u32', 'u32'),
  unpack4xI8: unpacking(4, 'i32', 'i32'),
};
