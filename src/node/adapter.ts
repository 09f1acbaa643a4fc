import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { reasonOf } from '../core/errors.js';
import { isHardware } from '../gpu/device/adapter.js';
import { OWN_URL } from './own-url.js';
import { hasGpuDevice, hasNamedDriver, hasVulkanDriver } from './vulkan.js';

const PROBE_TIMEOUT_MS = 20_000;

const UNWANTED_DAWN_FEATURES = [
  // It rounds timestamps to 65 µs, which is longer than many passes take.
  'timestamp_quantization',
  // With it, SwiftShader takes 15 times as long to compile a shader with workgroup memory. Dawn then zeroes in a loop.
  'use_vulkan_zero_initialize_workgroup_memory_extension',
];

/** What the package's binaries need of each system. */
const DAWN_NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux: "glibc 2.34 or later, on x64 or arm64, and has no build for Alpine's musl",
  darwin: 'macOS 15 or later',
  win32: "Microsoft's Visual C++ runtime",
};

// Dawn crashes if this is collected while a device is in use. The function below captures it, so it never is.
let instance: GPU | undefined;

export async function findAdapter({ software }: { software: boolean }): Promise<GPUAdapter | undefined> {
  if (process.platform === 'linux' && !(await isWorthAsking(software))) return undefined;
  const adapter = await requestAdapter().catch(() => null);
  return adapter && (software || isHardware(adapter)) ? adapter : undefined;
}

export async function gpuAdvice(): Promise<string> {
  try {
    await import('webgpu');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const isAbsent = code?.endsWith('MODULE_NOT_FOUND') && !reasonOf(error).includes('dawn.node');
    if (isAbsent) return 'The webgpu package, which Kiln needs for a GPU, is not installed.';
    const needs = DAWN_NEEDS[process.platform] ?? 'Linux, macOS or Windows';
    return `The webgpu package did not load (${reasonOf(error)}). It needs ${needs}.`;
  }
  if (process.platform !== 'linux')
    return 'Kiln needs Metal on macOS, or Direct3D 12 on Windows: update the graphics driver.';
  if (!hasGpuDevice()) {
    return (
      'This machine shows no graphics card; a container needs one passed in, with its graphics capability. ' +
      'To run the shaders in software, install chromium and libvulkan1, and set ' +
      'VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json.'
    );
  }
  return "Install the Vulkan loader (libvulkan1) and the card's Vulkan driver: mesa-vulkan-drivers, or NVIDIA's own.";
}

/** Vulkan writes its complaints straight to stderr, so where it is likely to have any, it is not asked here. */
async function isWorthAsking(software: boolean): Promise<boolean> {
  if (!hasVulkanDriver()) return false;
  if (instance || hasGpuDevice()) return true;
  return software && (hasNamedDriver() || (await anotherProcessFindsAdapter().catch(() => false)));
}

async function anotherProcessFindsAdapter(): Promise<boolean> {
  const webgpu = pathToFileURL(createRequire(OWN_URL).resolve('webgpu')).href;
  const probe =
    'import(process.argv[1]).then((it) => (globalThis.gpu = it.create([])).requestAdapter()).then((it) => process.exit(+!it))';
  return new Promise((resolve) => {
    execFile(process.execPath, ['-e', probe, webgpu], { timeout: PROBE_TIMEOUT_MS }, (error) => resolve(!error));
  });
}

async function requestAdapter(): Promise<GPUAdapter | null> {
  const { create } = await import('webgpu');
  // Mesa warns where this is not set, as in most containers.
  const lendsRuntimeFolder = process.platform === 'linux' && !process.env.XDG_RUNTIME_DIR;
  if (lendsRuntimeFolder) process.env.XDG_RUNTIME_DIR = tmpdir();
  try {
    instance ??= create([`disable-dawn-features=${UNWANTED_DAWN_FEATURES.join(',')}`]);
    return await instance.requestAdapter({ powerPreference: 'high-performance' });
  } finally {
    if (lendsRuntimeFolder) delete process.env.XDG_RUNTIME_DIR;
  }
}
