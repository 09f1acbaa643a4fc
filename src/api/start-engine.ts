import { KilnError } from '../core/errors.js';
import { invalidParameter, parseOptions, type ValuesOf } from '../core/parameters.js';
import { CpuBackend } from '../cpu/cpu-backend.js';
import { requestDevice } from '../gpu/adapter.js';
import { GpuBackend } from '../gpu/gpu-backend.js';
import type { Backend } from '../graph/backend.js';
import { KilnEngine } from './engine.js';
import { ENGINE_OPTIONS, type EngineOptions } from './options.js';
import type { Platform } from './platform.js';
import { Session } from './session.js';

type Settings = ValuesOf<typeof ENGINE_OPTIONS>;

export async function startEngine(platform: Platform, options?: EngineOptions): Promise<KilnEngine> {
  const settings = parseOptions('createEngine', ENGINE_OPTIONS, options);
  return new KilnEngine(new Session(await startBackend(platform, settings), platform, settings));
}

async function startBackend(platform: Platform, settings: Settings): Promise<Backend> {
  const { backend, device: shared, threads } = settings;
  if (shared && backend === 'cpu')
    throw invalidParameter('createEngine', 'backend', 'auto or gpu with a device', backend);
  const device = shared ?? (backend === 'cpu' ? undefined : await findDevice(platform, backend === 'gpu'));
  if (!device) return CpuBackend.create(platform, threads);
  return new GpuBackend(device, device !== shared, { ...settings, profile: Boolean(settings.profile) });
}

async function findDevice(platform: Platform, required: boolean): Promise<GPUDevice | undefined> {
  const adapter = await platform.findAdapter({ software: required });
  if (!required) return adapter && requestDevice(adapter).catch(() => undefined);
  if (adapter) return requestDevice(adapter);
  throw new KilnError('no-gpu', `no WebGPU adapter was found. ${platform.gpuAdvice()} The CPU backend needs none.`);
}
