import { LruCache } from '../../../core/lru-cache.js';
import { type Bindings, DeviceBuffer, type GpuPass, Table } from '../../../graph/gpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import { WORKGROUP_BYTES } from '../../../kernel-kit/workgroup/workgroups.js';
import type { Constants } from '../../../wgsl/module.js';
import sweepWgsl from './sweep.wgsl';
import { type AxisTransform, COMPLEX_BYTES, radicesOf, type Sweep, sweepsOf, sweepTargets } from './sweeps.js';

/**
 * A tile fills the workgroup memory that every device has. For 2048² on an H100, tiles twice as large take 27% longer,
 * half the threads 8% longer, and radix 4 in place of 8 takes 16% longer.
 */
const TILE_POINTS = WORKGROUP_BYTES / COMPLEX_BYTES;
const THREADS = 256;
const RADICES = [8, 4, 2, 3, 5, 7];
/** Memory moves in sectors of 32 bytes, so a tile of lines whose points lie apart has a multiple of this many lines. */
const SECTOR_POINTS = 4;

const twiddleTables = new LruCache<number, Table>(32);

export function recordTransform(
  pass: GpuPass,
  source: Input | DeviceBuffer,
  transform: AxisTransform,
  result = pass.outputs[0],
): void {
  const { slabs, length, stride } = transform;
  const sweeps = sweepsOf(transform, length * stride <= TILE_POINTS ? TILE_POINTS : TILE_POINTS / SECTOR_POINTS);
  const targets = sweepTargets(sweeps.length, transform, result, (bytes) => new DeviceBuffer('sweep', bytes));
  for (const [i, sweep] of sweeps.entries()) {
    const before = i === 0 ? transform.before : undefined;
    const after = i === sweeps.length - 1 ? transform.after : undefined;
    const tile = tileOf(sweep);
    const constants = { ...tile, WEIGHS_SOURCE: !!before, WEIGHS_RESULT: !!after };
    const twiddles = twiddleTables.getOrCreate(sweep.length, () => twiddlesOf(sweep.length));
    const lineCount = slabs * sweep.sourceStride;
    pass.dispatch(
      { label: 'fft sweep', modules: [sweepWgsl], workgroup: [THREADS, 1], constants },
      { workgroups: [lineCount / tile.LINES] },
      {
        ...sweep,
        ...circleOf(sweep.span * sweep.length),
        source: targets[i - 1] ?? source,
        result: targets[i],
        twiddles,
        // A binding that is not read must still be filled.
        sourceWeights: before?.weights ?? twiddles,
        resultWeights: after?.weights ?? twiddles,
        sourceSlab: (before?.length ?? length) * stride,
        resultSlab: (after?.length ?? length) * stride,
        axisStride: stride,
        lineCount,
      },
    );
  }
}

/** The uniforms of roots.wgsl. */
export function circleOf(circleSteps: number): Bindings {
  return { circleSteps, stepAngle: (2 * Math.PI) / circleSteps };
}

/** The structure of sweep.wgsl, which explains these constants. */
function tileOf({ length, span, sourceStride, resultStride }: Sweep): Constants & { LINES: number } {
  const radices = radicesOf(length, RADICES) as number[];
  const most = Math.floor(TILE_POINTS / length);
  const lines = most > SECTOR_POINTS ? most - (most % SECTOR_POINTS) : most;
  const slotsFor = (radix: number): number => radix * Math.ceil((lines * length) / radix / THREADS);
  return {
    LENGTH: length,
    LINES: lines,
    STAGES: radices.length,
    RADICES: radices.reduceRight((digits, radix) => 16 * digits + radix),
    SLOTS: Math.max(...RADICES, ...radices.map(slotsFor)),
    LOADS_ACROSS: sourceStride >= SECTOR_POINTS,
    STORES_ACROSS: resultStride >= SECTOR_POINTS,
    FOLLOWS_SWEEP: span > 1,
  };
}

/** A stage's twiddle for leg `leg` of butterfly `k` is at `leg × span + k`, so neighbouring threads read neighbours. */
function twiddlesOf(length: number): Table {
  const table = new Float32Array(2 * length);
  let span = 1;
  for (const radix of radicesOf(length, RADICES) as number[]) {
    for (let at = span; at < span * radix; at++) {
      const angle = (-2 * Math.PI * Math.floor(at / span) * (at % span)) / (span * radix);
      table.set([Math.cos(angle), Math.sin(angle)], 2 * at);
    }
    span *= radix;
  }
  return new Table(table);
}
