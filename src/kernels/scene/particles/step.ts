import * as wasm from '../../../generated/entries.js';
import type { Address, CpuTask } from '../../../graph/cpu-pass.js';
import { offsetBy } from '../../../graph/cpu-pass.js';
import { Input, wholeNodes } from '../../../graph/nodes.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import aosOutputWgsl from './aos-output.wgsl';
import { PARTICLE_BYTES, type ParticleNodes, particleInput, strideOf } from './layout.js';
import soaOutputWgsl from './soa-output.wgsl';
import stepWgsl from './step.wgsl';

/** Half a mebibyte of particles, which with their copy stay in a core's cache. */
const PARTICLES_PER_TASK = 2 ** 15;

/** The `Motion` struct of step.wgsl: `low` and `high` are the corners of the walls. */
export type Motion = {
  readonly low: readonly [number, number];
  readonly high: readonly [number, number];
  readonly dt: number;
  readonly steps: number;
};

export function stepParticles(nodes: ParticleNodes, motion: Motion): ParticleNodes {
  const { count, layout } = nodes;
  const particles = new Input(nodes.buffer);
  const stride = strideOf(layout);
  const cost = 2 + 2 * motion.steps;
  const [buffer] = wholeNodes([nodes.buffer.type], {
    name: 'particle_step',
    inputs: [particles],
    cost,
    gpu(pass) {
      const bindings = { particles, stepped: pass.outputs[0], particleCount: count, motion };
      const modules = [stepWgsl, particleInput(layout), layout === 'aos' ? aosOutputWgsl : soaOutputWgsl];
      pass.dispatch({ label: 'particle step', modules, workgroup: ARRAY_LINE }, { threads: [count] }, bindings);
    },
    cpu(pass) {
      const build = (task: CpuTask, index: number): void => {
        const start = index * PARTICLES_PER_TASK;
        const end = Math.min(count, start + PARTICLES_PER_TASK);
        /** The addresses of this task's positions and velocities. */
        const place = (bytes: Uint8Array, way: 'read' | 'write'): Address[] => {
          const run = (first: number): Address =>
            task[way](bytes.subarray((first + start) * stride, (first + end) * stride));
          const positions = run(0);
          return [positions, layout === 'aos' ? offsetBy(positions, PARTICLE_BYTES / 2) : run(count)];
        };
        const [newPositions, newVelocities] = place(pass.outputs[0], 'write');
        const [positions, velocities] = place(pass.input(particles), 'read');
        const lists = { newPositions, newVelocities, positions, velocities, stride, count: end - start };
        const bounds = task.read(Float32Array.of(...motion.low, ...motion.high));
        task.call(wasm.stepParticles({ ...lists, bounds, dt: motion.dt, steps: motion.steps }));
      };
      return pass.run(Math.ceil(count / PARTICLES_PER_TASK), 4 * count * cost, build);
    },
  });
  return { buffer, count, layout };
}
