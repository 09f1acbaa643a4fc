import * as wasm from '../../../generated/entries.js';
import type { CpuPass, CpuTask } from '../../../graph/cpu-pass.js';
import { rootsOfUnity } from '../../array/fft/roots.js';
import { COMPLEX_BYTES } from '../../array/fft/sweeps.js';
import type { Matching } from './matching.js';

/** One task transforms the template, and then one for each band takes its blocks from luma to scores. */
export async function matchOnHost(pass: CpuPass, matching: Matching): Promise<void> {
  const { source, pattern, moments, grid, scores, bands, work } = matching;
  const [width, height] = grid.blockSize;
  const blockBytes = COMPLEX_BYTES * width * height;
  const sharedBy = (task: CpuTask) => ({
    grid,
    moments: task.read(pass.input(moments)),
    rootsAcross: task.read(rootsOfUnity(width)),
    rootsDown: task.read(rootsOfUnity(height)),
    spare: task.scratch(blockBytes + 8 * COMPLEX_BYTES * Math.max(width, height)),
  });

  const spectrum = pass.temporary(blockBytes);
  await pass.run(1, work / bands / matching.pairsAcross, (task) => {
    const pixels = task.read(pass.input(pattern));
    task.call(wasm.transformTemplate({ ...sharedBy(task), spectrum: task.write(spectrum), pixels }));
  });

  const [imageWidth] = grid.imageSize;
  const productPitch = 4 * (scores.width + 2 * width);
  await pass.run(bands, work, (task, band) => {
    const top = band * grid.step[1];
    const rows = Math.min(grid.step[1], scores.height - top);
    const rowsOf = (bytes: Uint8Array, floats: number, count: number): Uint8Array =>
      bytes.subarray(4 * floats * top, 4 * floats * (top + count));
    const pixels = task.read(rowsOf(pass.input(source), imageWidth, rows + grid.templateSize[1] - 1));
    const shared = { ...sharedBy(task), pixels, rows, spectrum: task.read(spectrum), productPitch };
    const products = task.scratch(productPitch * rows);
    const result = task.write(rowsOf(pass.outputs[0], scores.width, rows));
    task.call(wasm.correlateBand({ ...shared, products, block: task.scratch(blockBytes) }));
    const [columns, windows] = [task.scratch(16 * imageWidth), task.scratch(8 * imageWidth)];
    task.call(wasm.scoreBand({ ...shared, products, result, columns, windows }));
  });
  pass.outputs[1].set(pass.outputs[0]);
}
