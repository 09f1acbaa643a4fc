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
const ARITHMETIC_WGSL = `
  @group(0) @binding(0) var<storage, read> source: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> result: array<vec4f>;

  @compute @workgroup_size(256)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    var value = source[id.x];
    for (var i = 0; i < 100; i++) {
      value = value * value + 0.25;
    }
    result[id.x] = value;
  }`;
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxTextureDimension2D',
];
export const USAGE = {
  MAP_READ: 0x1,
  MAP_WRITE: 0x2,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  STORAGE: 0x80,
  QUERY_RESOLVE: 0x200,
};

// Dawn crashes if this is collected while a device is in use.
let instance;

export function findAdapter() {
  instance ??= create([
    'disable-dawn-features=timestamp_quantization,use_vulkan_zero_initialize_workgroup_memory_extension',
  ]);
  return instance.requestAdapter({ powerPreference: 'high-performance' });
}

/** A device as Kiln would ask for it, which Kiln and the plain copy can share. */
export async function openDevice({ timestamps = true } = {}) {
  const adapter = await findAdapter();
  if (!adapter?.features.has('timestamp-query')) throw new Error('the GPU benchmark needs an adapter with timestamps');
  const features = timestamps ? ['timestamp-query', 'subgroups'] : ['subgroups'];
  return adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(LIMITS.map((limit) => [limit, adapter.limits[limit]])),
  });
}

/** The device's time for the commands that `encode(encoder)` gives it, in milliseconds. */
export async function timeCommands(device, encode) {
  device.pushErrorScope('validation');
  const resolved = device.createBuffer({ size: 16, usage: USAGE.QUERY_RESOLVE | USAGE.COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: USAGE.MAP_READ | USAGE.COPY_DST });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const encoder = device.createCommandEncoder();
  const stamp = (index) =>
    encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: index } }).end();
  stamp(0);
  encode(encoder);
  stamp(1);
  encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
  device.queue.submit([encoder.finish()]);
  const [error] = await Promise.all([device.popErrorScope(), readable.mapAsync(USAGE.MAP_READ)]);
  const [start, end] = new BigInt64Array(readable.getMappedRange());
  for (const resource of [resolved, readable, querySet]) resource.destroy();
  if (error) throw new Error(error.message);
  return Number(end - start) / 1e6;
}

/** A copy of `size` bytes in raw WebGPU: the limit for any kernel that reads and writes each pixel once. */
export function deviceCopy(device, size) {
  return framePass(device, size, COPY_WGSL);
}

/** A pass over `size` bytes that is bound by arithmetic, and so by the cores' clock and not the memory's. */
export function deviceArithmetic(device, size) {
  return framePass(device, size, ARITHMETIC_WGSL);
}

function framePass(device, size, code) {
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const frames = [0, 1].map(() => device.createBuffer({ size, usage: USAGE.STORAGE }));
  const entries = frames.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  function encode(encoder, repeats) {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    for (let i = 0; i < repeats; i++) pass.dispatchWorkgroups(Math.ceil(size / 16 / 256));
    pass.end();
  }
  return {
    /** Gives the time of one pass. */
    run: async (repeats = 1) => (await timeCommands(device, (encoder) => encode(encoder, repeats))) / repeats,
    dispose() {
      for (const frame of frames) frame.destroy();
    },
  };
}
