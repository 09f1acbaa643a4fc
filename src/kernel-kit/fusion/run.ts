// A run is pointwise steps in a row, which share one load and one store. This file makes its code for both backends.
import { FULL_SCALE, isBounded, type SampleFormat } from '../../core/layout.js';
import * as wasm from '../../generated/entries.js';
import type { CpuTile, SpanCall } from '../../graph/cpu-pass.js';
import type { Bindings } from '../../graph/gpu-pass.js';
import type { Input, PointwiseNode } from '../../graph/nodes.js';
import type { PointwiseStep } from '../../graph/pointwise-step.js';
import { FUSED_NAME_JOINT } from '../../plan/report.js';
import { type WgslModule, wrapping } from '../../wgsl/module.js';
import { namespaced } from '../../wgsl/names.js';
import type { UserModule } from '../../wgsl/user-source.js';

/** The default limit of 8 storage buffers, less the source and one result. */
export const MOST_INPUTS = 6;
/** Longer shaders take long to compile, and are bound by arithmetic, so fusing more gains nothing. */
const MOST_STEPS = 32;

const CLAMP_WGSL = { 0: [], 3: ['color = vec4f(saturate(color.rgb), color.a);'], 4: ['color = saturate(color);'] };

interface FusedStep {
  readonly step: PointwiseStep;
  /** How many of red, green, blue and alpha are clamped after the step. */
  readonly clamps: 0 | 3 | 4;
  /** The top level of the format that its result is rounded to, or 0. */
  readonly roundsTo: number;
}

/** Parts that each fit one shader. There is at least one. */
export function cutForShaders(nodes: readonly PointwiseNode[]): PointwiseNode[][] {
  const parts: PointwiseNode[][] = [[]];
  let steps = 0;
  let inputs = 0;
  for (const node of nodes) {
    const ownSteps = node.step ? 1 : 0;
    const ownInputs = node.step?.inputs?.length ?? 0;
    if (steps > 0 && (steps + ownSteps > MOST_STEPS || inputs + ownInputs > MOST_INPUTS)) {
      parts.push([]);
      [steps, inputs] = [0, 0];
    }
    parts[parts.length - 1].push(node);
    steps += ownSteps;
    inputs += ownInputs;
  }
  return parts;
}

export class Run {
  readonly steps: readonly PointwiseStep[];
  readonly #fused: readonly FusedStep[];
  /** The same run without its first step. */
  readonly rest: () => Run;

  /** `storedAs` is the format that the run ends in. A store in the last step's own format clamps and rounds by itself. */
  constructor(nodes: readonly PointwiseNode[], storedAs?: SampleFormat) {
    const working = nodes.filter(({ step }) => step);
    this.steps = working.map(({ step }) => step as PointwiseStep);
    this.rest = () => new Run(working.slice(1), storedAs);
    this.#fused = this.steps.map((step, i) => {
      const { format } = working[i].type;
      const isClamped = isBounded(format) && !(format === storedAs && i === working.length - 1);
      const clamps = isClamped ? (step.keepsAlpha ? 3 : 4) : 0;
      return { step, clamps, roundsTo: clamps && step.isolated ? FULL_SCALE[format] : 0 };
    });
  }

  /** Empty where the run only changes the number of channels. */
  get name(): string {
    return this.steps.map(({ name }) => name).join(FUSED_NAME_JOINT);
  }

  get inputs(): Input[] {
    const all: Input[] = [];
    for (const { inputs = [] } of this.steps) all.push(...inputs);
    return all;
  }

  get userModules(): UserModule[] {
    return this.steps.flatMap(({ userModule }) => userModule ?? []);
  }

  get bindings(): Bindings {
    const bindings: Record<string, Bindings[string]> = {};
    for (const [i, step] of this.steps.entries()) {
      for (const name in step.bindings) bindings[prefixOf(i) + name] = step.bindings[name];
    }
    return bindings;
  }

  /** Declares `applyRun(color, position)`. Each step's names get a prefix, so a run may hold one step twice. */
  get wgsl(): WgslModule {
    const key = this.#fused.map(({ step, clamps, roundsTo }) => `(${step.wgsl?.key} ${clamps} ${roundsTo})`).join('');
    return wrapping(
      this.steps.flatMap(({ wgsl }) => wgsl ?? []),
      key,
      () => this.#code(),
    );
  }

  /** Undefined where no step compiles anything. */
  get prepareCpu(): (() => Promise<unknown>) | undefined {
    const preparing = this.steps.filter(({ prepareCpu }) => prepareCpu);
    return preparing.length > 0 ? () => Promise.all(preparing.map((step) => step.prepareCpu?.())) : undefined;
  }

  /** The calls that take one span through the run. */
  callsOn(tile: CpuTile): SpanCall[] {
    return this.#fused.flatMap(({ step, clamps, roundsTo }) => [
      ...(step.cpu ? [step.cpu(tile)] : []),
      ...(clamps ? [roundsTo ? wasm.roundSpan({ topLevel: roundsTo }) : wasm.clampSpan({ channels: clamps })] : []),
    ]);
  }

  #code(): string {
    const statements = this.#fused.flatMap(({ step, clamps, roundsTo }, i) => [
      ...(step.wgsl ? [`color = ${prefixOf(i)}apply(color, position);`] : []),
      ...CLAMP_WGSL[clamps],
      ...(roundsTo ? [`color = floor(color * ${roundsTo} + 0.5) / ${roundsTo};`] : []),
    ]);
    return [
      ...this.steps.map(({ wgsl }, i) => namespaced(wgsl?.code() ?? '', prefixOf(i))),
      'fn applyRun(first: vec4f, position: vec2i) -> vec4f {',
      ...['var color = first;', ...statements, 'return color;'].map((statement) => `  ${statement}`),
      '}',
    ].join('\n');
  }
}

function prefixOf(index: number): string {
  return `step${index}_`;
}
