import { roundUp } from '../../../core/memory.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type Axis, perAxis } from './axis.js';

/** The axis that rolling.wgsl rolls down. The source rows that finish each output are taken in steps. */
export interface Steps {
  /** How many outputs a source row can count towards. */
  readonly live: number;
  readonly rows: number;
  /** For each step: its first source row, and the output that it finishes, or -1. */
  readonly steps: Int32Array;
  /** For each output, and for one past the last. */
  readonly firstSteps: Uint32Array;
  /** For each row of each step, two vectors that start with a weight for each live output. */
  readonly weights: Float32Array;
}

/** Each has a shader of its own. They are the widths of the bilinear, bicubic and Lanczos filters. */
const LIVE_COUNTS = [2, 4, 6];
const STEP_ROWS = [4, 3, 2];

/** For the `count` outputs from `first` on, of an axis that shrinks. Undefined where too many would be live. */
export const stepsOf = perAxis((axis: Axis, first: number, count: number): Steps | undefined => {
  const { starts, offsets, weights: taps } = axis.table;
  const endOf = (i: number): number => starts[i] + offsets[i + 1] - offsets[i];
  const outputs = Array.from({ length: count }, (_, i) => first + i);
  const isInOrder = outputs.every((i) => i === first || (starts[i] >= starts[i - 1] && endOf(i) >= endOf(i - 1)));
  const live = LIVE_COUNTS.find((n) => outputs.every((i) => i + n >= axis.size || starts[i + n] >= endOf(i)));
  if (!isInOrder || !live) return undefined;

  // The last step for an output may have rows to spare. This is the size that spares fewest.
  const longest = Math.ceil(axis.shrink);
  const spare = (rows: number): number => Math.ceil(longest / rows) * (rows + 1);
  const rows = STEP_ROWS.reduce((best, size) => (spare(size) < spare(best) ? size : best));

  const steps: number[] = [];
  const weights: number[] = [];
  const firstSteps = new Uint32Array(count + 1);
  for (const i of outputs) {
    // Without antialiasing, there are rows between two outputs that count towards neither.
    let row = i === first ? starts[i] : Math.max(starts[i], endOf(i - 1));
    do {
      for (let at = row; at < row + rows; at++) {
        for (let output = i; output < i + 8; output++) {
          const counts = output < axis.size && at >= starts[output] && at < endOf(i);
          weights.push(counts ? taps[offsets[output] + at - starts[output]] : 0);
        }
      }
      steps.push(row, row + rows >= endOf(i) ? i - first : -1);
      row += rows;
    } while (row < endOf(i));
    firstSteps[i - first + 1] = steps.length / 2;
  }
  return { live, rows, steps: Int32Array.from(steps), firstSteps, weights: Float32Array.from(weights) };
});

/** The other axis, in whole quads of a buffer that starts at `origin`. */
export interface QuadTaps {
  /** For each output, its first quad and their count. */
  readonly spans: Int32Array;
  /** The same for each four outputs together. */
  readonly spansOfFours: Int32Array;
  /** Every output's four weights for its first quad, then those for its second, and so on. */
  readonly weights: Float32Array;
  /** How many quads the shader's loop takes at a time. The weights are padded to match. */
  readonly atOnce: number;
}

export const quadTapsOf = perAxis((axis: Axis, first: number, count: number, origin: number): QuadTaps => {
  const { starts, offsets, weights: taps } = axis.table;
  const spansOf = (outputs: number): Int32Array => {
    const spans = new Int32Array(2 * Math.ceil(count / outputs));
    for (let i = 0; i < count; i += outputs) {
      const [start, length] = axis.reach(first + i, Math.min(outputs, count - i));
      spans.set([(start - origin) >> 2, quadsIn(((start - origin) & 3) + length)], (2 * i) / outputs);
    }
    return spans;
  };
  const spans = spansOf(1);
  const longest = spans.reduce((most, quads, i) => (i % 2 ? Math.max(most, quads) : most), 0);
  // Lanczos takes 4 for a half, and 7 for a quarter.
  const atOnce = longest <= 4 ? 4 : 7;
  const weights = new Float32Array(4 * count * roundUp(longest, atOnce));
  for (let i = 0; i < count; i++) {
    let at = (starts[first + i] - origin) & 3;
    for (let tap = offsets[first + i]; tap < offsets[first + i + 1]; tap++, at++) {
      weights[4 * ((at >> 2) * count + i) + (at & 3)] = taps[tap];
    }
  }
  return { spans, spansOfFours: spansOf(4), weights, atOnce };
});
