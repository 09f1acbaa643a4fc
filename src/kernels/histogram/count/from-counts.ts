import type { Call } from '../../../graph/cpu-pass.js';
import type { Bindings } from '../../../graph/gpu-pass.js';
import { type BufferNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { Shader } from '../../../wgsl/shader.js';

export interface Derivation {
  readonly name: string;
  readonly byteLength: number;
  /** The shader binds `counts` and `result`, beside its uniforms. */
  readonly gpu: { shader(): Shader; readonly workgroups: number; readonly uniforms: Bindings };
  /** A call to `entry(result, counts, ...args)`. */
  readonly cpu: Call;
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
      pass.dispatch(gpu.shader(), { workgroups: [gpu.workgroups] }, bindings);
    },
    cpu: (pass) =>
      pass.run(1, 0, (task) => {
        task.call(cpu.entry, task.write(pass.outputs[0]), task.read(pass.input(counts)), ...cpu.args);
      }),
  });
  return table;
}
