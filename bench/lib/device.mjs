import { create } from 'webgpu';

const COPY_WGSL = `
  @group(0) @binding(0) var<storage, read> source: array<vec4u>;
  @group(0) @binding(1) var<storage, read_write> result: array<vec4u>;

  @compute @workgroup_size(256)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&source)) {
      result[id.x] = source[id.x];
    }
  }`;
const LIMITS = ['maxBufferSize', 'maxStorageBufferBindingSize', 'maxComputeWorkgroupStorageSize'];
const USAGE = { MAP_READ: 0x1, COPY_SRC: 0x4, COPY_DST: 0x8, STORAGE: 0x80, QUERY_RESOLVE: 0x200 };

// Dawn crashes if this is collected while a device is in use.
let instance;

/** The device that Kiln and the plain copy share. */
export async function openDevice() {
  instance ??= create([
    'disable-dawn-features=timestamp_quantization,use_vulkan_zero_initialize_workgroup_memory_extension',
  ]);
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter?.features.has('timestamp-query')) throw new Error('the GPU benchmark needs an adapter with timestamps');
  return adapter.requestDevice({
    requiredFeatures: ['timestamp-query', 'subgroups'].filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(LIMITS.map((limit) => [limit, adapter.limits[limit]])),
  });
}

/** A copy of `size` bytes in raw WebGPU: the limit for any kernel that reads and writes each pixel once. */
export function deviceCopy(device, size) {
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: COPY_WGSL }) },
  });
  const frames = [0, 1].map(() => device.createBuffer({ size, usage: USAGE.STORAGE }));
  const resolved = device.createBuffer({ size: 16, usage: USAGE.QUERY_RESOLVE | USAGE.COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: USAGE.MAP_READ | USAGE.COPY_DST });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const entries = frames.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return {
    async run(times = 1) {
      const encoder = device.createCommandEncoder();
      const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
      const pass = encoder.beginComputePass({ timestampWrites });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      for (let i = 0; i < times; i++) pass.dispatchWorkgroups(Math.ceil(size / 16 / 256));
      pass.end();
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
      device.queue.submit([encoder.finish()]);
      await readable.mapAsync(USAGE.MAP_READ);
      const [start, end] = new BigInt64Array(readable.getMappedRange());
      readable.unmap();
      return Number(end - start) / 1e6;
    },
    dispose() {
      for (const resource of [...frames, resolved, readable, querySet]) resource.destroy();
    },
  };
}
