// The discrete Fourier transform of interleaved complex f32, an axis at a time. A length whose prime factors are small
// is transformed in sweeps (sweeps.ts). Any other becomes a convolution with a chirp, by Bluestein's method.
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import chirpWgsl from './chirp.wgsl';
import { chirpOnHost, transformOnHost } from './fft-cpu.js';
import { circleOf, recordTransform } from './record-transform.js';
import { type AxisTransform, COMPLEX_BYTES, type FftAxis, radicesOf, transformCost } from './sweeps.js';

/** For each float of a chirp. */
const CHIRP_COST = 32;

/** As NumPy's `fft2` or `ifft2`, of the rows of `width` complex numbers that fill `source`. */
export function fourierTransform(source: BufferNode, width: number, inverse: boolean): BufferNode {
  const height = source.type.byteLength / COMPLEX_BYTES / width;
  const rows = { slabs: height, length: width, stride: 1 };
  const columns = { slabs: 1, length: height, stride: width };
  return transformAxis(transformAxis(source, rows, inverse), columns, inverse);
}

/** A length from `least` up that is quick to transform, and at most a fifth longer: what to pad a convolution to. */
export function fastLength(least: number): number {
  return Math.min(...[1, 3, 5, 7, 9, 15].map((odd) => odd * 2 ** Math.max(0, Math.ceil(Math.log2(least / odd)))));
}

function transformAxis(source: BufferNode, axis: FftAxis, inverse: boolean): BufferNode {
  const { length } = axis;
  if (length <= 1 || source.type.byteLength === 0) return source;
  const scale = inverse ? 1 / length : 1;
  if (radicesOf(length)) return transformNode(source, { ...axis, inverse, scale });

  // With c(n) = exp(πi n² / length), the transform is the convolution of x / c with c, divided by c. Since c is even,
  // its two ends may share a place.
  const padded = fastLength(2 * length - 2);
  const chirp = chirpNode(length, padded);
  const filter = transformNode(chirp, { slabs: 1, length: padded, stride: 1, inverse: false, scale: 1 / padded });
  const convolution = { ...axis, length: padded };
  const spectrum = transformNode(source, {
    ...convolution,
    inverse,
    scale: 1,
    before: { weights: new Input(chirp), length },
    after: { weights: new Input(filter), length: padded },
  });
  return transformNode(spectrum, {
    ...convolution,
    inverse: !inverse,
    scale,
    after: { weights: new Input(chirp), length },
  });
}

function transformNode(node: BufferNode, transform: AxisTransform): BufferNode {
  const { slabs, length, stride, before, after } = transform;
  const source = new Input(node);
  return wholeNodes([bufferOf(COMPLEX_BYTES * slabs * (after?.length ?? length) * stride)], {
    name: `fft of ${length}`,
    inputs: [source, ...[before, after].flatMap((it) => it?.weights ?? [])],
    cost: transformCost(length),
    gpu: (pass) => recordTransform(pass, source, transform),
    cpu: (pass) => transformOnHost(pass, source, transform),
  })[0];
}

/** c(n) for each n between −length and length, wrapped round `padded` places, and 0 in the others. */
function chirpNode(length: number, padded: number): BufferNode {
  return wholeNodes([bufferOf(COMPLEX_BYTES * padded)], {
    name: 'chirp',
    inputs: [],
    cost: CHIRP_COST,
    gpu(pass) {
      pass.dispatch(
        { label: 'chirp', modules: [chirpWgsl], workgroup: ARRAY_LINE },
        { threads: [padded] },
        { result: pass.outputs[0], padded, ...circleOf(2 * length) },
      );
    },
    cpu: (pass) => chirpOnHost(pass, length),
  })[0];
}
