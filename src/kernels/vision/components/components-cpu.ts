// On the CPU a run goes on from word to word, and the runs' labels lie side by side in reading order.
import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { type Address, type CpuPass, type CpuTask, NULL_ADDRESS } from '../../../graph/cpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import type { AreaRange, ComponentInputs, Connectivity } from './components.js';

/** What every entry that walks over runs takes. `edges` has room for those of two rows. */
interface Rows {
  readonly bits: Address;
  readonly words: number;
  readonly height: number;
  readonly edges: Address;
}

/** A mask on the host, with its runs counted. */
export interface Runs {
  readonly count: number;
  /** Of one walk over them all, in multiply-adds. */
  readonly work: number;
  /** Copies the mask into a task. */
  place(task: CpuTask): Rows;
  /** Copies some of its rows, by default all, with their runs' labels. */
  placeLabelled(task: CpuTask, labels: Input, top?: number, bottom?: number): Rows & { labels: Address };
}

const WORD_COST = 12;
const RUN_COST = 60;

/** `bytes` may be those of another mask of the same size. */
export async function countRuns(pass: CpuPass, bits: Input<ImageType>, bytes = pass.input(bits)): Promise<Runs> {
  const { width: words, height } = bits.node.type;
  const place = (task: CpuTask, top = 0, bottom = height): Rows => ({
    bits: task.read(bytes.subarray(4 * words * top, 4 * words * bottom)),
    words,
    height: bottom - top,
    edges: task.scratch(2 * 4 * (32 * words + 2)),
  });
  // How many runs come before each row, and then how many there are.
  const before = viewAs(Uint32Array, pass.temporary(4 * (height + 1)));
  const work = WORD_COST * words * height;
  await pass.run(1, work, (task) => task.call(wasm.countRuns({ ...place(task), before: task.write(before) })));
  return {
    count: before[height],
    work: work + RUN_COST * before[height],
    place,
    placeLabelled: (task, labels, top = 0, bottom = height) => ({
      ...place(task, top, bottom),
      labels: task.read(pass.input(labels).subarray(4 * before[top], 4 * before[bottom])),
    }),
  };
}

export async function labelOnCpu(pass: CpuPass, bits: Input<ImageType>, connectivity: Connectivity): Promise<void> {
  const runs = await countRuns(pass, bits);
  await pass.run(1, 2 * runs.work, (task) => {
    const [labels, count] = [pass.outputs[0].subarray(0, 4 * runs.count), pass.outputs[1]].map((it) => task.write(it));
    task.call(wasm.labelRuns({ ...runs.place(task), connectivity, labels, count }));
  });
}

export async function keepSeededOnCpu(pass: CpuPass, bits: Input<ImageType>, seeds: Input<ImageType>): Promise<void> {
  const { width: words, height } = bits.node.type;
  const [doubtful, nearSeeds] = [0, 1].map(() => pass.temporary(4 * words * height));
  await pass.run(1, 2 * WORD_COST * words * height, (task) => {
    const masks = { bits: task.read(pass.input(bits)), seeds: task.read(pass.input(seeds)), words, height };
    task.call(wasm.findDoubtful({ ...masks, doubtful: task.write(doubtful), nearSeeds: task.write(nearSeeds) }));
  });
  const runs = await countRuns(pass, bits, doubtful);
  await pass.run(1, 4 * runs.work, (task) => {
    const [labels, values] = [task.scratch(4 * runs.count), task.scratch(4 * runs.count)];
    const shared = { ...runs.place(task), labels, values, count: task.scratch(4) };
    task.call(wasm.labelRuns({ ...shared, connectivity: 8 }));
    task.call(wasm.markSeeded({ ...shared, seeds: task.read(nearSeeds) }));
    const [others, result] = [task.read(pass.input(seeds)), task.write(pass.outputs[0])];
    task.call(wasm.keepRuns({ ...shared, least: 1, most: 1, others, result }));
  });
}

export async function keepByAreaOnCpu(
  pass: CpuPass,
  inputs: ComponentInputs,
  width: number,
  range: AreaRange,
): Promise<void> {
  const runs = await countRuns(pass, inputs.bits);
  const [count] = viewAs(Uint32Array, pass.input(inputs.count));
  await pass.run(1, 2 * runs.work, (task) => {
    const shared = { ...runs.placeLabelled(task, inputs.labels), ...range, values: task.scratch(4 * count) };
    task.call(wasm.sumAreas({ ...shared, count, width }));
    task.call(wasm.keepRuns({ ...shared, others: NULL_ADDRESS, result: task.write(pass.outputs[0]) }));
  });
}
