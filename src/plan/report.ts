import { describeType } from '../graph/types.js';
import type { Pass, Value } from './plan.js';

/** One dispatch of a shader. */
export interface DispatchReport {
  shader: string;
  workgroupSize: readonly [number, number, number];
  /** Words stand for an indirect dispatch, by the buffer that holds its size, or for a render pass. */
  workgroups: readonly [number, number, number] | string;
  /** For each of the shader's bindings, what is bound to it. */
  bindings: Record<string, string>;
}

/** One pass of a plan. */
export interface PassReport {
  name: string;
  /** The steps that were fused into it, or its one step. */
  steps: string[];
  reads: string[];
  writes: string[];
  /** None on the CPU. */
  dispatches: DispatchReport[];
  /** How the pass is cut up, where it is. */
  tiling?: string;
}

/** What a request computes, and how. It prints as text. */
export class PlanReport {
  readonly backend: 'gpu' | 'cpu';
  readonly passes: readonly PassReport[];

  /** @internal */
  constructor(backend: 'gpu' | 'cpu', passes: readonly PassReport[]) {
    this.backend = backend;
    this.passes = passes;
  }

  toString(): string {
    const title = `${this.passes.length} pass${this.passes.length === 1 ? '' : 'es'} on the ${this.backend}`;
    return [title, ...this.passes.flatMap(linesOfPass)].join('\n');
  }
}

export const FUSED_NAME_JOINT = ' + ';

/** The part of a pass's report that is the same on either backend. */
export function reportPass({ kernel, inputs, outputs, group }: Pass): PassReport {
  const describe = ({ label, type }: Value): string => `${label} (${describeType(type)})`;
  const name = group ? `${group}: ${kernel.name}` : kernel.name;
  const steps = kernel.name.split(FUSED_NAME_JOINT);
  return { name, steps, reads: inputs.map(describe), writes: outputs.map(describe), dispatches: [] };
}

function linesOfPass({ name, steps, reads, writes, dispatches, tiling }: PassReport, index: number): string[] {
  const details = [
    ...(reads.length > 0 ? [`reads ${reads.join(', ')}`] : []),
    `writes ${writes.join(', ')}`,
    ...(tiling ? [tiling] : []),
    ...dispatches.flatMap(linesOfDispatch),
  ];
  const title = `${index + 1}. ${name}${steps.length > 1 ? ` (${steps.length} steps fused)` : ''}`;
  return [title, ...details.map((line) => `   ${line}`)];
}

function linesOfDispatch({ shader, workgroupSize, workgroups, bindings }: DispatchReport): string[] {
  const count = typeof workgroups === 'string' ? `by ${workgroups},` : workgroups.join('×');
  return [
    `dispatch ${shader}: ${count} workgroups of ${workgroupSize.join('×')}`,
    ...Object.entries(bindings).map(([name, bound]) => `  ${name}: ${bound}`),
  ];
}
