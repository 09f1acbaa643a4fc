import { formatBytes } from '../../core/memory.js';
import { DeviceBuffer, Table } from '../../graph/gpu-pass.js';
import type { Plan } from '../../plan/plan.js';
import { type DispatchReport, PlanReport, reportPass } from '../../plan/report.js';
import { type Dispatch, dispatchesOf, type Recording } from './recording.js';

export function reportOf(plan: Plan, recording: Recording, tiling?: string): PlanReport {
  const passes = plan.passes.map((pass, i) => ({
    ...reportPass(pass),
    dispatches: dispatchesOf([recording.passes[i]]).map(reportDispatch),
    ...(tiling && { tiling }),
  }));
  return new PlanReport('gpu', passes);
}

function reportDispatch({ shader, workgroups, resources, surface }: Dispatch): DispatchReport {
  const bindings = shader.bindings.map(({ name, type }, i) => {
    const resource = resources[i];
    if (resource instanceof DeviceBuffer)
      return [name, `${type}, ${resource.label}, ${formatBytes(resource.byteLength)}`];
    if (type === 'texture') return [name, "the caller's texture"];
    const byteLength = resource instanceof Table ? resource.data.byteLength : (shader.uniforms?.size ?? 0);
    return [name, `${type}, a slice of the ring, ${formatBytes(byteLength)}`];
  });
  return {
    shader: shader.label,
    workgroupSize: shader.workgroupSize,
    workgroups: surface ? 'a render pass' : 'label' in workgroups ? workgroups.label : workgroups,
    bindings: Object.fromEntries(bindings),
  };
}
