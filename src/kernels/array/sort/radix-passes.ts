import { DIGIT_BITS, RADIX } from '../../../core/abi.js';
import { DeviceBuffer, type GpuPass, type GpuTraits } from '../../../graph/gpu-pass.js';
import {
  boundOf,
  type DeviceArray,
  type ElementType,
  elementCountOf,
  elementsOf,
} from '../../../kernel-kit/array/array.js';
import { inTeams } from '../../../kernel-kit/workgroup/teams.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';
import countDigitsWgsl from './count-digits.wgsl';
import placeRunsWgsl from './place-runs.wgsl';
import rankPlainWgsl from './rank-plain.wgsl';
import rankSubgroupsWgsl from './rank-subgroups.wgsl';
import scatterWgsl from './scatter.wgsl';

/** On an H100, 8 keys a thread are a third slower than 12, and 16 nearly twice as slow. */
const MOST_STEPS = 12;
const RUNS_PER_THREAD = 4;
/** About as many as an H100 counts at once. */
const MOST_RUNS = RUNS_PER_THREAD * ARRAY_LINE[0];

const PLACE_RUNS: ShaderSpec = {
  label: 'place runs',
  modules: [placeRunsWgsl],
  workgroup: ARRAY_LINE,
  constants: { RUNS_PER_THREAD },
};

/** A workgroup's threads form at most `squads` squads, and each thread takes `steps` keys of a tile. */
interface SortShape {
  readonly threads: number;
  readonly squads: number;
  readonly steps: number;
  /** 0 for the plain kernel. */
  readonly widestSubgroup: number;
}

/** Every squad has a kilobyte of tallies, so where subgroups are narrow the workgroup is small. */
function sortShape({ subgroups, subgroupSizes: [narrowest, widest], maxWorkgroupBytes }: GpuTraits): SortShape {
  const usesBallots = subgroups && widest <= 8 * narrowest;
  const width = usesBallots ? narrowest : 32;
  const threads = Math.min(RADIX, (usesBallots || maxWorkgroupBytes >= 2 ** 15 ? 8 : 4) * width);
  const squads = threads / width;
  // Beside the tile lie the squads' tables, the displacements, and two words a thread for sums.
  const tileWords = maxWorkgroupBytes / 4 - RADIX * ((usesBallots ? 1 : 2) * squads + 1) - 2 * threads;
  const steps = Math.min(MOST_STEPS, 4 * Math.floor(tileWords / threads / 4));
  return { threads, squads, steps, widestSubgroup: usesBallots ? widest : 0 };
}

function countShader(type: ElementType, { threads, steps }: SortShape): ShaderSpec {
  const constants = { STEPS: steps, ...elementsOf(type) };
  return { label: 'count digits', modules: [countDigitsWgsl], workgroup: [threads, 1], constants };
}

function scatterShader(type: ElementType, shape: SortShape, hasValues: boolean): ShaderSpec {
  const { threads, steps, squads, widestSubgroup } = shape;
  const subgroups = widestSubgroup > 0;
  const modules = [scatterWgsl, subgroups ? rankSubgroupsWgsl : rankPlainWgsl];
  const constants = {
    STEPS: steps,
    SQUADS: squads,
    WIDEST_SUBGROUP: widestSubgroup,
    HAS_VALUES: hasValues,
    ...elementsOf(type),
  };
  return inTeams({ label: 'scatter digits', modules, constants }, { threads, subgroups, term: 'u32' });
}

/** Records a radix sort, from the lowest digit up. `result` gets the `values` or, with none, the keys themselves. */
export function recordSort(
  pass: GpuPass,
  array: DeviceArray,
  values: DeviceBuffer | undefined,
  result: DeviceBuffer,
  keyBits: number,
): void {
  const shape = sortShape(pass.traits);
  const { type, source } = array;
  const tiles = Math.ceil(boundOf(array) / (shape.threads * shape.steps));
  if (tiles === 0) return;
  const tilesPerRun = Math.ceil(tiles / MOST_RUNS);
  const runCount = Math.ceil(tiles / tilesPerRun);
  const earlierInRun = new DeviceBuffer('digit counts by tile', 4 * RADIX * tiles);
  const runPlaces = new DeviceBuffer('digit counts by run', 4 * RADIX * runCount);
  const digits = Math.ceil(keyBits / DIGIT_BITS);
  const digitTotals = new DeviceBuffer('digit totals', 4 * RADIX * digits);
  pass.clear(digitTotals);
  // Every binding needs a buffer, even one that this pass does not write.
  const unused = new DeviceBuffer('nothing', 4);
  // The passes go back and forth between two buffers, and end in the first.
  const results = [result, new DeviceBuffer('half-sorted elements', result.byteLength)];
  const keyBuffers = values ? pairOf('half-sorted keys', source.byteLength) : results;
  let from = { keys: source, values: values ?? source };
  for (let digitNumber = 0; digitNumber < digits; digitNumber++) {
    const passesLeft = digits - 1 - digitNumber;
    const sortedKeys = values && passesLeft === 0 ? unused : keyBuffers[passesLeft % 2];
    const sortedValues = values ? results[passesLeft % 2] : unused;
    const counts = { digitNumber, tilesPerRun, runCount, earlierInRun, digitTotals, runPlaces };
    const bindings = { ...from, ...counts, elementCount: elementCountOf(array) };
    pass.dispatch(countShader(type, shape), { exactly: [runCount, 1, 1] }, { ...bindings, runCounts: runPlaces });
    pass.dispatch(PLACE_RUNS, { exactly: [RADIX / 4, 1, 1] }, counts);
    const scattering = { ...bindings, sortedKeys, sortedValues, writesKeys: passesLeft > 0 };
    pass.dispatch(scatterShader(type, shape, !!values), { workgroups: [tiles] }, scattering);
    from = { keys: sortedKeys, values: values ? sortedValues : sortedKeys };
  }
}

function pairOf(label: string, byteLength: number): DeviceBuffer[] {
  return [new DeviceBuffer(label, byteLength), new DeviceBuffer(label, byteLength)];
}
