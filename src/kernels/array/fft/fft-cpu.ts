// The CPU's FFT. A sweep is a round of tasks, each with a block of neighbouring lines. Where those fill a stretch of
// memory it is copied whole, and otherwise as one piece for each point of a line.
import * as wasm from '../../../generated/entries.js';
import type { Address, CpuPass } from '../../../graph/cpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import { rootsOfUnity } from './roots.js';
import {
  type AxisTransform,
  COMPLEX_BYTES,
  type FftAxis,
  type Sweep,
  sweepsOf,
  sweepTargets,
  transformCost,
} from './sweeps.js';

/** 1 MiB. */
const TASK_POINTS = 2 ** 17;
/** Four lines are transformed at once, between two buffers, and all that stays in a core's cache. */
const LONGEST_LINE = 4096;
const LANES = 4;
/** The calling thread pays for each piece. On 16 cores, 32 need too many sweeps, and 512 slow a long row by half. */
const MOST_PIECES = 128;
/** For each complex number. */
const WEIGHING_COST = 16;
const CHIRP_COST = 128;

/** From a first item up to, and not with, an end. */
type Block = readonly [start: number, end: number];

export async function transformOnHost(pass: CpuPass, source: Input, transform: AxisTransform): Promise<void> {
  const { slabs, length, stride, inverse, before, after } = transform;
  const allocate = (): Uint8Array => pass.temporary(COMPLEX_BYTES * slabs * length * stride);
  let points = pass.input(source);
  if (before) {
    const padded = allocate();
    await weigh(pass, padded, points, transform, pass.input(before.weights), !inverse);
    points = padded;
  }
  const sweeps = sweepsOf(transform, length * stride <= TASK_POINTS ? LONGEST_LINE : MOST_PIECES);
  const targets = sweepTargets(sweeps.length, transform, after ? allocate() : pass.outputs[0], allocate);
  for (const [i, sweep] of sweeps.entries()) {
    await runSweep(pass, targets[i], points, transform, sweep);
    points = targets[i];
  }
  if (after) await weigh(pass, pass.outputs[0], points, transform, pass.input(after.weights), inverse);
}

export function chirpOnHost(pass: CpuPass, length: number): Promise<void> {
  const [chirp] = pass.outputs;
  const padded = chirp.length / COMPLEX_BYTES;
  const blocks = blocksOf([1, padded], TASK_POINTS);
  return pass.run(blocks.length, CHIRP_COST * padded, (task, index) => {
    const [start, end] = blocks[index];
    task.call(wasm.fillChirp({ result: task.write(pointsOf(chirp, start, end)), start, end, length, padded }));
  });
}

function runSweep(pass: CpuPass, result: Uint8Array, source: Uint8Array, axis: FftAxis, sweep: Sweep): Promise<void> {
  const { length, span, sourceStride, resultStride, sourceScale, resultScale } = sweep;
  const lineCount = axis.slabs * sourceStride;
  const blocks = blocksOf([1, resultStride, sourceStride, lineCount], Math.floor(TASK_POINTS / length));
  const roots = rootsOfUnity(length);
  return pass.run(blocks.length, 2 * transformCost(length) * lineCount * length, (task, index) => {
    const [start, end] = blocks[index];
    /** Gives a table of where each point of the block's first line lies in the task's memory. */
    const place = (points: Uint8Array, stride: number, transfer: (bytes: Uint8Array) => Address): Address => {
      const first = (start - (start % stride)) * length + (start % stride);
      const whole = end - start >= stride ? transfer(pointsOf(points, first, end * length)) : undefined;
      const addressOf = (offset: number): number =>
        whole === undefined
          ? transfer(pointsOf(points, first + offset, first + offset + end - start))
          : whole + COMPLEX_BYTES * offset;
      return task.read(new Uint32Array(length).map((_, point) => addressOf(point * stride)));
    };
    task.call(
      wasm.transformLines({
        results: place(result, resultStride, (bytes) => task.write(bytes)),
        sources: place(source, sourceStride, (bytes) => task.read(bytes)),
        roots: task.read(roots),
        buffers: task.scratch(2 * LANES * COMPLEX_BYTES * length),
        length,
        span,
        firstLine: start,
        lineCount: end - start,
        axisStride: axis.stride,
        sourceStride,
        resultStride,
        sourceSign: sourceScale[1],
        realScale: resultScale[0],
        imaginaryScale: resultScale[1],
      }),
    );
  });
}

/** Multiplies each point along the axis by its weight. Each slab is padded with zeros, or cut, to the result's. */
function weigh(
  pass: CpuPass,
  result: Uint8Array,
  source: Uint8Array,
  { slabs, stride }: FftAxis,
  weights: Uint8Array,
  conjugates: boolean,
): Promise<void> {
  const [resultSlab, sourceSlab] = [result, source].map((it) => it.length / COMPLEX_BYTES / slabs);
  const blocks = blocksOf([1, resultSlab, slabs * resultSlab], TASK_POINTS);
  return pass.run(blocks.length, WEIGHING_COST * slabs * resultSlab, (task, index) => {
    const [start, end] = blocks[index];
    // A block is whole slabs, or a part of one.
    const [firstSlab, endSlab] = [Math.floor(start / resultSlab), Math.ceil(end / resultSlab)];
    const [from, to] = [start - firstSlab * resultSlab, end - (endSlab - 1) * resultSlab];
    const sourceEnd = (endSlab - 1) * sourceSlab + Math.min(to, sourceSlab);
    task.call(
      wasm.weighPoints({
        result: task.write(pointsOf(result, start, end)),
        source: task.read(pointsOf(source, firstSlab * sourceSlab + from, sourceEnd)),
        weights: task.read(pointsOf(weights, Math.floor(from / stride), Math.ceil(to / stride))),
        slabs: endSlab - firstSlab,
        from,
        to,
        sourceSlab,
        stride,
        conjugates,
      }),
    );
  });
}

/**
 * Cuts items into even blocks of at most `most`. They come in nested groups, whose `sizes` go from 1 to the count of
 * them all, and a block is either whole groups of a size or lies within one.
 */
function blocksOf(sizes: readonly number[], most: number): Block[] {
  const fitting = sizes.findLastIndex((size) => size <= most);
  const [unit, group = unit] = sizes.slice(fitting);
  const parts = Math.ceil(group / unit / Math.floor(most / unit));
  const edge = (index: number): number => unit * Math.floor((index * (group / unit)) / parts);
  return Array.from({ length: (sizes[sizes.length - 1] / group) * parts }, (_, i) => [edge(i), edge(i + 1)]);
}

function pointsOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  return bytes.subarray(COMPLEX_BYTES * start, COMPLEX_BYTES * end);
}
