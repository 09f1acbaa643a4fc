import type { ShaderSpec } from '../../wgsl/shader.js';
import plainWgsl from './teams-plain.wgsl';
import subgroupsWgsl from './teams-subgroups.wgsl';

export interface TeamSettings {
  readonly threads: number;
  readonly subgroups: boolean;
  /** The type of what threads combine. */
  readonly term: 'u32' | 'f32';
  /** Terms combine to the largest, in place of their sum. */
  readonly keepsLargest?: boolean;
}

/** Adds what teams.wgsl describes, with an entry point that calls the kernel's `work(member, workgroup)`. */
export function inTeams(
  shader: ShaderSpec,
  { threads, subgroups, term, keepsLargest = false }: TeamSettings,
): ShaderSpec {
  return {
    label: shader.label,
    modules: [...shader.modules, subgroups ? subgroupsWgsl : plainWgsl],
    workgroup: [threads, 1],
    constants: { ...shader.constants, KEEPS_LARGEST: keepsLargest, Term: term },
  };
}
