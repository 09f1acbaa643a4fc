import { FULL_SCALE } from '../../core/pixels.js';
import type { Call, CpuTile } from '../../graph/cpu-pass.js';
import type { Bindings } from '../../graph/gpu-pass.js';
import type { PointwiseNode } from '../../graph/nodes.js';
import { namespaced } from '../../wgsl/names.js';

/** What a step contributes to its run's code. Runs with equal shapes share a shader. */
export interface StepShape {
  readonly wgsl: string;
  /** How many of red, green, blue and alpha are clamped after it. */
  readonly clamps: 0 | 3 | 4;
  /** The top level of the format that its result is rounded to, or 0. */
  readonly roundsTo: number;
}

/** `storesLast` says that the run ends in a store in its last step's format, which clamps and rounds by itself. */
export function shapeOf(run: readonly PointwiseNode[], storesLast: boolean): StepShape[] {
  return run.map(({ step, type }, i) => {
    const isBounded = type.format !== 'f32' && !(storesLast && i === run.length - 1);
    const channels = step.keepsAlpha || step.perChannel ? 3 : 4;
    const clamps = isBounded ? channels : 0;
    return { wgsl: step.wgsl, clamps, roundsTo: clamps && step.isolated ? FULL_SCALE[type.format] : 0 };
  });
}

const CLAMP_WGSL = { 0: [], 3: ['color = vec4f(saturate(color.rgb), color.a);'], 4: ['color = saturate(color);'] };

/** WGSL for `applyRun(color, position)`. */
export function runWgsl(shape: readonly StepShape[]): string {
  const statements = shape.flatMap(({ clamps, roundsTo }, i) => [
    `color = ${prefixOf(i)}apply(color, position);`,
    ...CLAMP_WGSL[clamps],
    ...(roundsTo ? [`color = floor(color * ${roundsTo} + 0.5) / ${roundsTo};`] : []),
  ]);
  return [
    ...shape.map(({ wgsl }, i) => namespaced(wgsl, prefixOf(i))),
    'fn applyRun(first: vec4f, position: vec2i) -> vec4f {',
    ...['var color = first;', ...statements, 'return color;'].map((statement) => `  ${statement}`),
    '}',
  ].join('\n');
}

export function runBindings(run: readonly PointwiseNode[]): Bindings {
  return Object.fromEntries(
    run.flatMap(({ step }, i) => Object.entries(step.bindings).map(([name, bound]) => [prefixOf(i) + name, bound])),
  );
}

/** The calls that take one span through the run. */
export function runCalls(
  run: readonly PointwiseNode[],
  shape: readonly StepShape[],
  tile: CpuTile,
  span: number,
): Call[] {
  return run.flatMap(({ step }, i) => {
    const { clamps, roundsTo } = shape[i];
    const call = step.cpu?.(tile);
    return [
      ...(call ? [{ entry: call.entry, args: [span, ...call.args] }] : []),
      ...(clamps ? [{ entry: roundsTo ? 'roundSpan' : 'clampSpan', args: [span, roundsTo || clamps] }] : []),
    ];
  });
}

function prefixOf(index: number): string {
  return `step${index}_`;
}
