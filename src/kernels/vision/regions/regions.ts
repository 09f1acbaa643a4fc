// What is read from labelled components: a few sums for each, and every pixel's label.
import { SUMS_PER_REGION } from '../../../core/abi.js';
import { viewAs } from '../../../core/memory.js';
import { areaOf } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type BufferNode, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { CHUNK_LENGTH, ELEMENT_COST } from '../../../kernel-kit/array/array.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import { type Components, dispatchWords, inputsOf, RUN_COST } from '../components/components.js';
import { countRuns } from '../components/components-cpu.js';
import labelPixelsWgsl from './label-pixels.wgsl';
import measureRegionsWgsl from './measure-regions.wgsl';

export const REGION_BYTES = 4 * SUMS_PER_REGION;

/** The sums of the first `capacity` components, as abi.ts lays them out. */
export function measureRegions(components: Components, capacity: number): BufferNode {
  const inputs = inputsOf(components);
  const { bits, labels } = inputs;
  const [sums] = wholeNodes([bufferOf(REGION_BYTES * capacity)], {
    name: 'measure regions',
    inputs: Object.values(inputs),
    cost: RUN_COST,
    gpu(pass) {
      const [sums] = pass.outputs;
      pass.clear(sums);
      dispatchWords(
        pass,
        { label: 'measure regions', modules: [measureRegionsWgsl] },
        { bits, labels, sums, capacity },
      );
    },
    async cpu(pass) {
      const runs = await countRuns(pass, bits);
      const count = Math.min(capacity, viewAs(Uint32Array, pass.input(inputs.count))[0]);
      await pass.run(1, runs.work, (task) => {
        const sums = task.write(pass.outputs[0].subarray(0, REGION_BYTES * count));
        task.call(wasm.measureRegions({ ...runs.placeLabelled(task, labels), count, sums }));
      });
    },
  });
  return sums;
}

/** A u32 for each pixel, in reading order: its label, or 0 for background. */
export function labelPixels(components: Components): BufferNode {
  const { width, height } = components.mask;
  const pixels = areaOf(components.mask);
  const { bits, labels } = inputsOf(components);
  const [elements] = wholeNodes([bufferOf(4 * pixels)], {
    name: 'label pixels',
    inputs: [bits, labels],
    cost: ELEMENT_COST,
    gpu: (pass) =>
      pass.dispatch(
        { label: 'label pixels', modules: [labelPixelsWgsl], workgroup: ARRAY_LINE },
        { threads: [quadsIn(pixels)] },
        { bits, labels, result: pass.outputs[0], imageSize: [width, height] },
      ),
    async cpu(pass) {
      const runs = await countRuns(pass, bits);
      const rows = Math.ceil(CHUNK_LENGTH / width);
      await pass.run(Math.ceil(height / rows), runs.work + ELEMENT_COST * pixels, (task, index) => {
        const [top, bottom] = [index * rows, Math.min(height, (index + 1) * rows)];
        const result = task.write(pass.outputs[0].subarray(4 * width * top, 4 * width * bottom));
        task.call(wasm.labelPixels({ ...runs.placeLabelled(task, labels, top, bottom), width, result }));
      });
    },
  });
  return elements;
}
