import { isHardware } from '../gpu/device/adapter.js';

export async function findAdapter({ software }: { software: boolean }): Promise<GPUAdapter | undefined> {
  const gpu: GPU | undefined = globalThis.navigator?.gpu;
  const adapter = await gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  return adapter && (software || isHardware(adapter)) ? adapter : undefined;
}

export async function gpuAdvice(): Promise<string> {
  if (globalThis.isSecureContext === false) return 'Browsers offer WebGPU only to pages from HTTPS or localhost.';
  if (!globalThis.navigator?.gpu) return 'This browser has no WebGPU: update it.';
  return 'The browser has turned WebGPU off here: check that hardware acceleration is on, and update the graphics driver.';
}
