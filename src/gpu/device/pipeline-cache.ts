import { KilnError, reasonOf } from '../../core/errors.js';
import { LruCache } from '../../core/lru-cache.js';
import type { Shader } from '../../wgsl/shader.js';
import { keepLoops, unrollLoops } from '../../wgsl/unroll.js';
import type { CheckedDevice } from './checked-device.js';
import { ShaderStage } from './flags.js';
import { validateModule } from './validation.js';

export interface Pipeline {
  readonly pipeline: GPUComputePipeline | GPURenderPipeline;
  /** By group number. */
  readonly layouts: readonly GPUBindGroupLayout[];
}

const MOST_PIPELINES = 512;

/** Compiles each shader once, off the calling thread. */
export class PipelineCache {
  readonly #device: CheckedDevice;
  readonly #pipelines = new LruCache<string, Promise<Pipeline>>(MOST_PIPELINES);

  constructor(device: CheckedDevice) {
    this.#device = device;
  }

  get(shader: Shader): Promise<Pipeline> {
    const key = keyOf(shader);
    return this.#pipelines.getOrCreate(key, () =>
      this.#compile(shader).catch((error: unknown) => {
        this.#pipelines.delete(key);
        throw error;
      }),
    );
  }

  async #compile(shader: Shader): Promise<Pipeline> {
    const { label, userModules = [] } = shader;
    for (const source of userModules) await validateModule(this.#device, source);
    const device = this.#device.raw;
    const whole = shader.complete ? await shader.complete() : shader.code;
    const code = device.adapterInfo.isFallbackAdapter ? keepLoops(whole) : unrollLoops(whole);
    const activity = `compiling ${label}`;
    this.#device.counts.pipelines++;
    let module: GPUShaderModule | undefined;
    try {
      const { layouts, layout } = await this.#device.check(activity, () => {
        module = device.createShaderModule({ label, code });
        const bindGroupLayouts = createLayouts(device, shader);
        return { layouts: bindGroupLayouts, layout: device.createPipelineLayout({ label, bindGroupLayouts }) };
      });
      const pipeline = await this.#device.wait(
        activity,
        createPipeline(device, shader, module as GPUShaderModule, layout),
      );
      return { pipeline, layouts };
    } catch (error) {
      // The rejection says little; the module knows the place.
      const problem = (await module?.getCompilationInfo())?.messages.find(({ type }) => type === 'error');
      if (!problem) throw error;
      const line = code.split('\n')[problem.lineNum - 1]?.trim();
      const place = `line ${problem.lineNum}, column ${problem.linePos}`;
      throw new KilnError('shader-error', `${label}, ${place}: ${reasonOf(problem)}, in \`${line}\``, { cause: error });
    }
  }
}

function keyOf({ code, entryPoint, drawsTo }: Shader): string {
  return entryPoint === 'main' && !drawsTo ? code : `${entryPoint} ${drawsTo} ${code}`;
}

function createPipeline(
  device: GPUDevice,
  { label, entryPoint, drawsTo }: Shader,
  module: GPUShaderModule,
  layout: GPUPipelineLayout,
): Promise<Pipeline['pipeline']> {
  if (!drawsTo) return device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint } });
  const fragment = { module, entryPoint, targets: [{ format: drawsTo }] };
  return device.createRenderPipelineAsync({ label, layout, vertex: { module, entryPoint: 'corner' }, fragment });
}

// Explicit layouts, because an automatic one leaves out the bindings that a variant happens not to use.
function createLayouts(device: GPUDevice, { label, bindings, drawsTo }: Shader): GPUBindGroupLayout[] {
  const visibility = drawsTo ? ShaderStage.FRAGMENT : ShaderStage.COMPUTE;
  const groupCount = Math.max(-1, ...bindings.map(({ group }) => group)) + 1;
  return Array.from({ length: groupCount }, (_, index) =>
    device.createBindGroupLayout({
      label,
      entries: bindings
        .filter(({ group }) => group === index)
        .map(({ binding, type }) =>
          type === 'texture'
            ? { binding, visibility, texture: { sampleType: 'unfilterable-float' } }
            : { binding, visibility, buffer: { type } },
        ),
    }),
  );
}
