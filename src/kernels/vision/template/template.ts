// Normalised cross-correlation. Its numerator, a window's product with the template less its mean, comes from FFTs of
// overlapping blocks (overlap-save). The template is real, so two blocks share a transform, as its real and imaginary
// parts. Blocks keep the work in cache, and rounding errors local.
import { areaOf, type Size } from '../../../core/region.js';
import { DeviceBuffer, type GpuPass, quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { ArrayNodes } from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE, IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import { recordTransform } from '../../array/fft/record-transform.js';
import { COMPLEX_BYTES } from '../../array/fft/sweeps.js';
import { finiteFloats } from '../../color/floats/floats.js';
import { measureMoments } from '../../histogram/stats/stats.js';
import columnMomentsWgsl from './column-moments.wgsl';
import cutBlocksWgsl from './cut-blocks.wgsl';
import { type Matching, matchingOf } from './matching.js';
import multiplySpectraWgsl from './multiply-spectra.wgsl';
import scoreWgsl from './score.wgsl';
import { matchOnHost } from './template-cpu.js';

/** Tall, since the windows of neighbouring rows read nearly the same pixels. */
const COLUMNS: WorkgroupShape = [16, 16];

/** The score of each place of the template's top left, on luma: as a grey image, and as an array in reading order. */
export function scoreTemplate(image: ImageNode, template: ImageNode): { image: ImageNode; array: ArrayNodes<'f32'> } {
  const [source, pattern] = [image, template].map((it) => new Input(finiteFloats(it, 'luma'), { accepts: [1] }));
  const matching = matchingOf(source, pattern, new Input(measureMoments(pattern.node)));
  const size: Size = matching.scores;
  const [scores, elements] = wholeNodes([{ ...source.node.type, ...size }, bufferOf(4 * areaOf(size))], {
    name: 'matchTemplate',
    inputs: [source, pattern, matching.moments],
    cost: matching.work / areaOf(size) + 4 * (template.type.width + template.type.height),
    gpu: (pass) => recordMatch(pass, matching),
    cpu: (pass) => matchOnHost(pass, matching),
  });
  return { image: scores, array: { type: 'f32', elements } };
}

function recordMatch(pass: GpuPass, { source, pattern, moments, grid, pairsAcross, bands, scores }: Matching): void {
  const [width, height] = grid.blockSize;
  const pairs = pairsAcross * bands;
  const shared = { grid, moments, pairsAcross, pairs };
  const slabsOf = (label: string, slabs: number): DeviceBuffer =>
    new DeviceBuffer(label, COMPLEX_BYTES * width * height * slabs);
  const transform = (points: DeviceBuffer, slabs: number): DeviceBuffer => {
    const [rows, both] = [slabsOf('transformed rows', slabs), slabsOf('transformed blocks', slabs)];
    recordTransform(pass, points, { slabs: slabs * height, length: width, stride: 1, inverse: false, scale: 1 }, rows);
    recordTransform(pass, rows, { slabs, length: height, stride: width, inverse: false, scale: 1 }, both);
    return both;
  };

  // The template is one more slab, after the image's pairs of blocks.
  const blocks = slabsOf('blocks', pairs + 1);
  pass.dispatch(
    { label: 'cut blocks', modules: [cutBlocksWgsl], workgroup: IMAGE_TILE },
    { threads: [width, height * (pairs + 1)] },
    { ...shared, source, pattern, blocks },
  );
  const spectra = transform(blocks, pairs + 1);
  const products = slabsOf('products of spectra', pairs);
  pass.dispatch(
    { label: 'multiply spectra', modules: [multiplySpectraWgsl], workgroup: ARRAY_LINE },
    { threads: [(width * height) / 2, pairs] },
    { ...shared, spectra, products },
  );
  const correlations = transform(products, pairs);

  const pitch = quadsIn(grid.imageSize[0]);
  const columns = new DeviceBuffer('moments of columns', 32 * pitch * scores.height);
  pass.dispatch(
    { label: 'column moments', modules: [columnMomentsWgsl], workgroup: COLUMNS },
    { threads: [pitch, scores.height] },
    { ...shared, source, columns },
  );
  const [result, elements] = pass.outputs;
  pass.dispatch(
    { label: 'score', modules: [scoreWgsl], workgroup: IMAGE_TILE },
    { threads: [scores.width, scores.height] },
    { ...shared, spectra, correlations, columns, result, elements },
  );
}
