// Connected components of a mask, by a union-find over runs of set bits. The GPU takes a fixed number of dispatches,
// however the components wind: runs are united within tiles, and then across the tiles' borders.
import { areaOf } from '../../../core/region.js';
import { type Bindings, DeviceBuffer, type GpuPass } from '../../../graph/gpu-pass.js';
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ImageType } from '../../../graph/types.js';
import type { ShaderSpec, WorkgroupShape } from '../../../wgsl/shader.js';
import { recordScan } from '../../array/scan/scan.js';
import type { BitMask } from '../mask/bits.js';
import { keepByAreaOnCpu, keepSeededOnCpu, labelOnCpu } from './components-cpu.js';
import findRootsWgsl from './find-roots.wgsl';
import forestWgsl from './forest.wgsl';
import keepByAreaWgsl from './keep-by-area.wgsl';
import keepSeededWgsl from './keep-seeded.wgsl';
import numberRootsWgsl from './number-roots.wgsl';
import sumAreasWgsl from './sum-areas.wgsl';
import uniteAcrossTilesWgsl from './unite-across-tiles.wgsl';
import uniteWithinTilesWgsl from './unite-within-tiles.wgsl';

/** How many of a pixel's neighbours it is joined to: those at its sides, or those at its corners too. */
export type Connectivity = 4 | 8;

/** Components are labelled from 1, in the reading order of their first pixels. */
export interface Components {
  readonly mask: BitMask;
  /** Each run's label. The backends differ in what a run is, and in where its label lies. */
  readonly labels: BufferNode;
  /** One u32. */
  readonly count: BufferNode;
}

/** How a kernel reads them. */
export interface ComponentInputs {
  readonly bits: Input<ImageType>;
  readonly labels: Input;
  readonly count: Input;
}

/** The areas to keep, ends included. */
export interface AreaRange {
  readonly least: number;
  readonly most: number;
  /** A bit above all areas, to set in that of each component that touches the image's edge; or 0. */
  readonly edgeMark: number;
}

/** 128×64 pixels, whose runs' parents just fill the workgroup memory that every device has. */
const TILE: WorkgroupShape = [4, 64];
const RUNS_PER_WORD = 16;
/** For each run that there is room for. */
export const RUN_COST = 16;

function bitsInput({ words }: BitMask): Input<ImageType> {
  return new Input(words, { accepts: [1] });
}

export function inputsOf({ mask, labels, count }: Components): ComponentInputs {
  return { bits: bitsInput(mask), labels: new Input(labels), count: new Input(count) };
}

function bytesForRuns({ words }: BitMask): number {
  return 4 * RUNS_PER_WORD * areaOf(words.type);
}

/** Starts a thread for each word of the mask that is bound as `bits`. */
export function dispatchWords(
  pass: GpuPass,
  shader: ShaderSpec,
  bindings: Bindings & { bits: Input<ImageType> },
): void {
  const { width, height } = bindings.bits.node.type;
  pass.dispatch({ workgroup: TILE, ...shader }, { threads: [width, height] }, bindings);
}

function recordUnions(
  pass: GpuPass,
  bindings: { bits: Input<ImageType>; seeds?: Input<ImageType>; parents: DeviceBuffer; connectivity: Connectivity },
): void {
  const { seeds, ...shared } = bindings;
  dispatchWords(
    pass,
    { label: 'unite within tiles', modules: [uniteWithinTilesWgsl], constants: { HAS_SEEDS: seeds !== undefined } },
    { ...shared, seeds: seeds ?? shared.bits },
  );
  dispatchWords(pass, { label: 'unite across tiles', modules: [uniteAcrossTilesWgsl, forestWgsl] }, shared);
}

/** The components, of eight neighbours, that have a pixel in `seedMask`. Every seed must be set in the mask too. */
export function keepSeeded(mask: BitMask, seedMask: BitMask): BitMask {
  const [bits, seeds] = [mask, seedMask].map(bitsInput);
  const [words] = wholeNodes([mask.words.type], {
    name: 'hysteresis',
    inputs: [bits, seeds],
    cost: RUNS_PER_WORD * RUN_COST,
    gpu(pass) {
      const parents = new DeviceBuffer('parents', bytesForRuns(mask));
      recordUnions(pass, { bits, seeds, parents, connectivity: 8 });
      const shader = { label: 'keep seeded', modules: [keepSeededWgsl, forestWgsl] };
      dispatchWords(pass, shader, { bits, parents, result: pass.result });
    },
    cpu: (pass) => keepSeededOnCpu(pass, bits, seeds),
  });
  return { ...mask, words };
}

export function labelComponents(mask: BitMask, connectivity: Connectivity): Components {
  const bits = bitsInput(mask);
  const [labels, count] = wholeNodes([bufferOf(bytesForRuns(mask)), bufferOf(4)], {
    name: 'label components',
    inputs: [bits],
    cost: RUN_COST,
    gpu(pass) {
      const [parents, count] = pass.outputs;
      const length = areaOf(mask.words.type);
      const [roots, rootCounts, rootsUpTo] = ['roots', 'root counts', 'root sums'].map(
        (label) => new DeviceBuffer(label, 4 * length),
      );
      recordUnions(pass, { bits, parents, connectivity });
      dispatchWords(pass, { label: 'find roots', modules: [findRootsWgsl] }, { bits, parents, roots, rootCounts });
      recordScan(pass, { type: 'u32', source: rootCounts, length, result: rootsUpTo, inclusive: true });
      const bindings = { bits, roots, rootsUpTo, labels: parents, count };
      dispatchWords(pass, { label: 'number roots', modules: [numberRootsWgsl] }, bindings);
    },
    cpu: (pass) => labelOnCpu(pass, bits, connectivity),
  });
  return { mask, labels, count };
}

export function keepByArea(components: Components, range: AreaRange): BitMask {
  const { mask } = components;
  const inputs = inputsOf(components);
  const { bits, labels } = inputs;
  const [words] = wholeNodes([mask.words.type], {
    name: 'keep by area',
    inputs: Object.values(inputs),
    cost: RUN_COST,
    gpu(pass) {
      const areas = new DeviceBuffer('areas', bytesForRuns(mask));
      const bindings = { ...range, bits, labels, areas };
      pass.clear(areas);
      const imageSize = [mask.width, mask.height];
      dispatchWords(pass, { label: 'sum areas', modules: [sumAreasWgsl] }, { ...bindings, imageSize });
      dispatchWords(pass, { label: 'keep by area', modules: [keepByAreaWgsl] }, { ...bindings, result: pass.result });
    },
    cpu: (pass) => keepByAreaOnCpu(pass, inputs, mask.width, range),
  });
  return { ...mask, words };
}
