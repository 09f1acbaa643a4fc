import { constants } from '../../wgsl/shader.js';
import teamsWgsl from './teams.wgsl';
import plainWgsl from './teams-plain.wgsl';
import subgroupsWgsl from './teams-subgroups.wgsl';
import { workgroup } from './workgroups.js';

export interface TeamSettings {
  /** A multiple of the widest subgroup, where there are subgroups. */
  readonly threads: number;
  readonly subgroups: boolean;
  /** The type of what threads combine. */
  readonly term: 'u32' | 'f32';
  /** Terms combine to the largest, in place of their sum. */
  readonly keepsLargest?: boolean;
}

/** WGSL for what teams.wgsl describes, with an entry point that calls the kernel's `work(member, workgroup)`. */
export function teams({ threads, subgroups, term, keepsLargest = false }: TeamSettings): string {
  return [
    workgroup([threads, 1]),
    constants({ KEEPS_LARGEST: keepsLargest }),
    `alias Term = ${term};`,
    teamsWgsl,
    subgroups ? subgroupsWgsl : plainWgsl,
  ].join('\n');
}
