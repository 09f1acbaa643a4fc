import { asKilnError } from '../../core/errors.js';
import type { GpuTraits } from '../../graph/gpu-pass.js';

const WANTED_FEATURES = ['timestamp-query', 'subgroups'] as const;
const RAISED_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxTextureDimension2D',
] as const;

/** A device with all that the adapter offers and Kiln can use. */
export async function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  try {
    const device = await adapter.requestDevice({
      label: 'kiln',
      requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(RAISED_LIMITS.map((limit) => [limit, adapter.limits[limit]])),
    });
    // Dawn prints uncaptured errors to stdout, where they would corrupt a piped image.
    device.onuncapturederror = (event) => event.preventDefault();
    return device;
  } catch (error) {
    throw asKilnError(error, 'no-gpu', `${describeAdapter(adapter.info)} gave no device`);
  }
}

/** Older browsers have no `info` on an adapter or a device, or say only on the adapter that it is software. */
type Info = Partial<GPUAdapterInfo> | undefined;

/** Whether an adapter is known to be a card. */
export function isHardware({ info, isFallbackAdapter }: { info: Info; isFallbackAdapter?: boolean }): boolean {
  return info !== undefined && !(info.isFallbackAdapter ?? isFallbackAdapter);
}

export function describeAdapter({ device, description, vendor, architecture, isFallbackAdapter }: Info = {}): string {
  const name = device || description || [vendor, architecture].join(' ').trim() || 'an unnamed adapter';
  return `${name.replace(/-+$/, '')}${isFallbackAdapter ? ' (software)' : ''}`;
}

export function traitsOf({ features, limits, adapterInfo }: GPUDevice): GpuTraits {
  const { subgroupMinSize = 4, subgroupMaxSize = 128, isFallbackAdapter = false } = (adapterInfo as Info) ?? {};
  return {
    subgroups: features.has('subgroups'),
    subgroupSizes: [subgroupMinSize, subgroupMaxSize],
    software: isFallbackAdapter,
    maxWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    maxWorkgroupInvocations: limits.maxComputeInvocationsPerWorkgroup,
    maxWorkgroupSize: [
      limits.maxComputeWorkgroupSizeX,
      limits.maxComputeWorkgroupSizeY,
      limits.maxComputeWorkgroupSizeZ,
    ],
    maxWorkgroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
    maxStorageBuffers: limits.maxStorageBuffersPerShaderStage,
    maxBindingBytes: Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize) / 16) * 16,
  };
}
