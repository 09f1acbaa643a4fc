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

export function describeAdapter(info: GPUAdapterInfo): string {
  const name = info.device || info.description || `${info.vendor} ${info.architecture}`.trim() || 'an unnamed adapter';
  return `${name.replace(/-+$/, '')}${info.isFallbackAdapter ? ' (software)' : ''}`;
}

export function traitsOf({ features, limits, adapterInfo }: GPUDevice): GpuTraits {
  return {
    subgroups: features.has('subgroups'),
    subgroupSizes: [adapterInfo.subgroupMinSize ?? 4, adapterInfo.subgroupMaxSize ?? 128],
    software: adapterInfo.isFallbackAdapter,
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
