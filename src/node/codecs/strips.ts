// What the encoders that work in strips share.
import { availableParallelism } from 'node:os';
import { forEachConcurrently } from '../../core/async/semaphore.js';
import type { Picture } from '../../core/pixels.js';
import type { TaskRunner } from '../../cpu/tasks/task.js';
import { TaskBuilder } from '../../cpu/tasks/task-builder.js';
import { newRunner } from '../../cpu/tasks/wasm-module.js';
import type { CpuTask } from '../../graph/cpu-pass.js';

let runner: TaskRunner | undefined;

/** Runs kernels on this thread, which is idle while the codecs work on theirs. */
export async function runKernels(build: (task: CpuTask) => void): Promise<void> {
  runner ??= await newRunner();
  const task = new TaskBuilder();
  build(task);
  runner.run(task.build());
}

/** The same memory, from row `top` on. */
export function rowsOf(picture: Picture, top: number, rows: number): Picture {
  const rowLength = picture.width * picture.channels;
  const height = Math.min(rows, picture.height - top);
  return { ...picture, height, data: picture.data.subarray(top * rowLength, (top + height) * rowLength) };
}

/** The strips do not depend on the number of cores, so neither do a file's bytes. */
export async function mapStrips<T>(picture: Picture, rows: number, encode: (top: number) => Promise<T>): Promise<T[]> {
  const results = new Array<T>(Math.ceil(picture.height / rows));
  await forEachConcurrently(results.keys(), availableParallelism() + 2, async (i) => {
    results[i] = await encode(i * rows);
  });
  return results;
}
