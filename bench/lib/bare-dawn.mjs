// The floors: what a program pays that talks to WebGPU itself, and does nothing else.

import { USAGE } from './device.mjs';

export const ADD_ONE_WGSL = `
  @group(0) @binding(0) var<storage, read_write> xs: array<f32>;

  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    xs[id.x] += 1;
  }`;

/**
 * `run` takes the bytes to the card and back, with a copy on the host each way, into an array that is reused. Without
 * `copies`, the caller is taken to work in the mapped memory.
 */
export function bareTrip(device, bytes, { copies = true } = {}) {
  const size = bytes.length;
  const [up, card, down] = [
    { usage: USAGE.MAP_WRITE | USAGE.COPY_SRC, mappedAtCreation: true },
    { usage: USAGE.COPY_SRC | USAGE.COPY_DST },
    { usage: USAGE.MAP_READ | USAGE.COPY_DST },
  ].map((descriptor) => device.createBuffer({ size, ...descriptor }));
  const back = new Uint8Array(size);
  return {
    async run() {
      new Uint8Array(up.getMappedRange()).set(copies ? bytes : []);
      up.unmap();
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(up, 0, card, 0, size);
      encoder.copyBufferToBuffer(card, 0, down, 0, size);
      device.queue.submit([encoder.finish()]);
      await Promise.all([up.mapAsync(USAGE.MAP_WRITE), down.mapAsync(USAGE.MAP_READ)]);
      const result = new Uint8Array(down.getMappedRange());
      if (copies) back.set(result);
      down.unmap();
    },
    dispose() {
      for (const buffer of [up, card, down]) buffer.destroy();
    },
  };
}

/** `run` encodes `count` dispatches of `ADD_ONE_WGSL` over `length` floats, and waits for them. */
export function bareDispatches(device, count, length) {
  const module = device.createShaderModule({ code: ADD_ONE_WGSL });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ size: 4 * length, usage: USAGE.STORAGE });
  const entries = [{ binding: 0, resource: { buffer } }];
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return {
    async run() {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      for (let i = 0; i < count; i++) {
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(length / 64);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
    },
    dispose: () => buffer.destroy(),
  };
}
