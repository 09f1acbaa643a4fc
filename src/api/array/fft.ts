import { KilnError } from '../../core/errors.js';
import { boolean, integer, invalidParameter, parseOptions } from '../../core/parameters.js';
import { type ArrayNodes, capacityOf } from '../../kernel-kit/array/array.js';
import { fourierTransform } from '../../kernels/array/fft/fft.js';

export interface FftOptions {
  /** How many complex numbers a row has. By default they are all one row, which makes the transform one-dimensional. */
  width?: number;
  /** Goes from a spectrum back to its signal, and divides by the count of complex numbers. */
  inverse?: boolean;
}

const FFT_OPTIONS = { width: integer(1, 2 ** 30).optional(), inverse: boolean().default(false) };

export function spectrumOf(array: ArrayNodes, options: unknown): ArrayNodes<'f32'> {
  const length = capacityOf(array);
  const { width = length / 2, inverse } = parseOptions('fft', FFT_OPTIONS, options);
  if (array.type !== 'f32') throw invalidParameter('fft', "the array's type", 'f32', array.type);
  if (array.count) {
    throw new KilnError(
      'invalid-parameter',
      "fft: the array's length must be known, and after compact only the device knows it; read it into a new array first",
    );
  }
  if (length % 2)
    throw invalidParameter('fft', "the array's length", 'even, for real and imaginary parts in turn', length);
  if ((length / 2) % width)
    throw invalidParameter('fft', 'width', `a divisor of the ${length / 2} complex numbers`, width);
  return { type: 'f32', elements: fourierTransform(array.elements, width, inverse), pairing: array.pairing };
}
