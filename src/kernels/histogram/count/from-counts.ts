import type { Address, Call } from '../../../graph/cpu-pass.js';
import type { Bindings } from '../../../graph/gpu-pass.js';
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';

/** Gives the table to apply to a frame, from its counts and the table of floats that those alone would give. */
export type TableSmoothing = (counts: BufferNode, table: BufferNode) => BufferNode;

export interface Derivation {
  readonly name: string;
  readonly byteLength: number;
  /** The shader binds `counts` and `result`, beside its uniforms. */
  readonly gpu: { readonly shader: ShaderSpec; readonly workgroups: number; readonly uniforms: Bindings };
  cpu(addresses: { result: Address; counts: Address }): Call;
}

/** Works a small table out from histograms, on the backend, so that they make no trip to the host. */
export function deriveFromCounts(histograms: BufferNode, { name, byteLength, gpu, cpu }: Derivation): BufferNode {
  const counts = new Input(histograms);
  const [table] = wholeNodes([bufferOf(byteLength)], {
    name,
    inputs: [counts],
    cost: 32,
    gpu(pass) {
      const bindings = { ...gpu.uniforms, counts, result: pass.outputs[0] };
      pass.dispatch(gpu.shader, { exactly: [gpu.workgroups, 1, 1] }, bindings);
    },
    cpu: (pass) =>
      pass.run(1, 0, (task) => {
        task.call(cpu({ result: task.write(pass.outputs[0]), counts: task.read(pass.input(counts)) }));
      }),
  });
  return table;
}
