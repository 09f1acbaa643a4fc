import { ignore } from '../core/async/promises.js';
import { KilnError } from '../core/errors.js';
import { invalidParameter, parseOptions } from '../core/parameters.js';
import { WorkLimit } from '../gpu/commands/work-limit.js';
import { requestDevice } from '../gpu/device/adapter.js';
import { BUILT_IN_OPERATIONS } from '../operations/registry.js';
import type { Backend } from '../plan/backend.js';
import { ENGINE_OPTIONS, type EngineOptions, type EngineSettings } from '../runtime/options.js';
import type { Platform } from '../runtime/platform.js';
import { RecoveringBackend } from '../runtime/recovery.js';
import { Session } from '../runtime/session.js';
import { KilnEngine } from './engine.js';

export async function startEngine(
  platform: Platform,
  options?: EngineOptions,
  workLimit = new WorkLimit(),
): Promise<KilnEngine> {
  const settings = parseOptions('createEngine', ENGINE_OPTIONS, options);
  const operations = settings.operations?.length
    ? (await import('./custom/operation-table.js')).tableWith(settings.operations)
    : BUILT_IN_OPERATIONS;
  // A GPU needs no WebAssembly, so it can do without this.
  const opacityCheck = platform.loadOpacityCheck?.().catch(ignore);
  const backend = await startBackend(platform, settings, workLimit, options?.memoryBudget !== undefined);
  return new KilnEngine(new Session(backend, platform, settings, operations, await opacityCheck));
}

async function startBackend(
  platform: Platform,
  settings: EngineSettings,
  workLimit: WorkLimit,
  hasBudget: boolean,
): Promise<Backend> {
  const { backend, device: shared, threads, onWarning, framesInFlight, memoryBudget: ceiling } = settings;
  if (shared && backend === 'cpu')
    throw invalidParameter('createEngine', 'backend', 'auto or gpu with a device', backend);
  const newCpu = async (): Promise<Backend> =>
    (await import('../cpu/cpu-backend.js')).CpuBackend.create(platform, threads);
  const gpuOn = async (device: GPUDevice): Promise<Backend> => {
    const { GpuBackend } = await import('../gpu/gpu-backend.js');
    const memory = { ceiling, budget: hasBudget ? ceiling : Math.min(ceiling, budgetFor(device, platform)) };
    const profile = Boolean(settings.profile);
    return new GpuBackend(device, device !== shared, { framesInFlight, memory, profile, platform, workLimit });
  };
  const newGpu = async (): Promise<Backend | undefined> => {
    const device = await findDevice(platform, backend === 'gpu');
    return device && gpuOn(device);
  };
  const gpu = shared ? await gpuOn(shared) : backend === 'cpu' ? undefined : await newGpu();
  if (!gpu) return newCpu();
  const afterLoss = (): Promise<Backend | undefined> => {
    workLimit.lowerAfterLoss();
    return newGpu();
  };
  return new RecoveringBackend(gpu, {
    newGpu: afterLoss,
    newCpu: backend === 'auto' ? newCpu : undefined,
    warn: onWarning,
  });
}

/** WebGPU does not say how much memory a device has. Where the platform does not either, its largest buffer is a hint. */
function budgetFor({ limits }: GPUDevice, { memoryBytes }: Platform): number {
  return memoryBytes ? memoryBytes / 4 : 2 * limits.maxBufferSize;
}

async function findDevice(platform: Platform, required: boolean): Promise<GPUDevice | undefined> {
  const adapter = await platform.findAdapter({ software: required });
  if (!required) return adapter && requestDevice(adapter).catch(() => undefined);
  if (adapter) return requestDevice(adapter);
  throw new KilnError(
    'no-gpu',
    `no WebGPU adapter was found. ${await platform.gpuAdvice()} The CPU backend needs none.`,
  );
}
