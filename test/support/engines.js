import { describe, onTestFinished } from 'vitest';
import { findAdapter } from '../../src/node/adapter.ts';
import { createEngine } from '../../src/node/index.ts';

export const BACKENDS = ['cpu', 'gpu'];

const shared = new Map();

/** The engine that all tests of a backend share. Without an adapter, `gpu` throws: those tests fail, and never skip. */
export function engineFor(backend) {
  if (!shared.has(backend)) shared.set(backend, createEngine({ backend, profile: true }));
  return shared.get(backend);
}

/** Declares a suite once for each backend. `define` gets that backend's shared engine, and its name. */
export function describeBackends(name, define) {
  for (const backend of BACKENDS)
    describe(`${name} (${backend})`, async () => define(await engineFor(backend), backend));
}

/** A device with WebGPU's default limits, and no optional feature but those asked for. */
export async function plainDevice(requiredFeatures = []) {
  const adapter = await findAdapter({ software: true });
  if (!adapter) throw new Error('the GPU tests need a WebGPU adapter; "npm test" sets one up');
  const device = await adapter.requestDevice({ requiredFeatures });
  device.onuncapturederror = (event) => event.preventDefault();
  return device;
}

/** A shared engine on a plain device: no subgroups, no timestamps, default limits. */
export function plainEngine() {
  if (!shared.has('plain'))
    shared.set(
      'plain',
      plainDevice().then((device) => createEngine({ device, profile: true })),
    );
  return shared.get('plain');
}

/** A shared engine that compiles and plans as it would for a card. */
export function hardwareEngine() {
  const start = async () => createEngine({ device: posingAsHardware(await plainDevice()), profile: true });
  if (!shared.has('hardware')) shared.set('hardware', start());
  return shared.get('hardware');
}

/** A shared engine whose budget makes it run in tiles. It finds the shared GPU engine's pipelines compiled. */
export function tiledEngine() {
  const start = async () =>
    createEngine({ backend: 'gpu', device: (await engineFor('gpu')).device, memoryBudget: 2 ** 19, profile: true });
  if (!shared.has('tiled')) shared.set('tiled', start());
  return shared.get('tiled');
}

/** Runs `use` on an engine of its own, for tests that count, break or dispose of things. */
export async function withEngine(options, use) {
  const kiln = await createEngine(options);
  try {
    return await use(kiln);
  } finally {
    await kiln.dispose();
  }
}

/** Makes a software device get the shaders and the plans that a card gets. */
export function posingAsHardware(device) {
  return Object.defineProperty(device, 'adapterInfo', { value: { device: 'a card', isFallbackAdapter: false } });
}

/** Makes a device claim lower limits than it has. */
export function withLimits(device, lowered) {
  const limits = {};
  for (const name in device.limits) limits[name] = lowered[name] ?? device.limits[name];
  return Object.defineProperty(device, 'limits', { value: limits });
}

/** Gives a list that gains `{ method, descriptor }` for each call of these methods, until the test ends. */
export function spyOnDevice(device, methods) {
  const calls = [];
  for (const method of methods) {
    const original = device[method];
    device[method] = (descriptor) => {
      calls.push({ method, descriptor });
      return original.call(device, descriptor);
    };
    onTestFinished(() => delete device[method]);
  }
  return calls;
}
