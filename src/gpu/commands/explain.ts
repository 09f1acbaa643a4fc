import { ignore } from '../../core/async/promises.js';
import { formatBytes } from '../../core/memory.js';
import { DeviceBuffer, type Resource, Table } from '../../graph/gpu-pass.js';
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

function reportDispatch(dispatch: Dispatch): DispatchReport {
  const { shader, workgroups, surface } = dispatch;
  return {
    shader: shader.label,
    workgroupSize: shader.workgroupSize,
    workgroups: surface ? 'a render pass' : 'label' in workgroups ? workgroups.label : workgroups,
    bindings: Object.fromEntries(bindingsOf(dispatch)),
  };
}

/** A page that has yet to download the shader knows what is bound, but not how. */
function bindingsOf({ shader, resources }: Dispatch): [name: string, text: string][] {
  if (shader.load?.()?.catch(ignore)) return Object.entries(resources).map(([name, it]) => [name, describe(it)]);
  const { bindings, uniforms } = shader.linked();
  return bindings.map(({ name, type }) => {
    const text = describe(resources[name] ?? new Table(new Uint8Array(uniforms?.size ?? 0)));
    return [name, type === 'texture' ? text : `${type}, ${text}`];
  });
}

function describe(resource: Resource): string {
  if (resource instanceof DeviceBuffer) return `${resource.label}, ${formatBytes(resource.byteLength)}`;
  return resource instanceof Table
    ? `a slice of the ring, ${formatBytes(resource.data.byteLength)}`
    : "the caller's texture";
}
