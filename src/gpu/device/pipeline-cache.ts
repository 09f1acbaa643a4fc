import { ignore } from '../../core/async/promises.js';
import { hasCode, reasonOf } from '../../core/errors.js';
import { LruCache } from '../../core/lru-cache.js';
import { CompileFailure } from '../../plan/backend.js';
import type { LinkedShader, Shader } from '../../wgsl/shader.js';
import type { CheckedDevice } from './checked-device.js';
import { ShaderStage } from './flags.js';
import { validateModule } from './validation.js';

export interface Pipeline extends Pick<LinkedShader, 'bindings' | 'uniforms'> {
  readonly pipeline: GPUComputePipeline | GPURenderPipeline;
  readonly layout: GPUBindGroupLayout;
}

const MOST_PIPELINES = 512;
/** Enough for all that a live blur compiles ahead. The largest hold 4 MiB each. */
const MOST_MODULES = 16;

/** Compiles each shader once, off the calling thread. */
export class PipelineCache {
  readonly #device: CheckedDevice;
  readonly #unrolls: boolean;
  readonly #pipelines = new LruCache<string, Promise<Pipeline>>(MOST_PIPELINES);
  /** Nothing reads them. Dawn takes a millisecond to free each, and the collector would free them all in one frame. */
  readonly #modules = new LruCache<string, GPUShaderModule>(MOST_MODULES);

  constructor(device: CheckedDevice, unrolls: boolean) {
    this.#device = device;
    this.#unrolls = unrolls;
  }

  get(shader: Shader): Promise<Pipeline> {
    const { key } = shader;
    return this.#pipelines.getOrCreate(key, () =>
      this.#compile(shader).catch((error: unknown) => {
        // A driver would take as long to refuse it again.
        if (!(error instanceof CompileFailure)) this.#pipelines.delete(key);
        throw error;
      }),
    );
  }

  async #compile(shader: Shader): Promise<Pipeline> {
    const { label, userModules = [] } = shader;
    for (const source of userModules) await validateModule(this.#device, source);
    const device = this.#device.raw;
    await shader.load?.();
    const { entryPoint, bindings, uniforms, ...linked } = shader.linked();
    const code = linked.code(this.#unrolls);
    const activity = `compiling ${label}`;
    this.#device.counts.pipelines++;
    let module: GPUShaderModule | undefined;
    try {
      let compiling: Promise<Pipeline['pipeline']> | undefined;
      const layout = await this.#device.check(activity, () => {
        module = device.createShaderModule({ label, code });
        this.#modules.set(shader.key, module);
        const group = createLayout(device, shader);
        const all = device.createPipelineLayout({ label, bindGroupLayouts: [group] });
        // It starts at once, since the event loop may be slow to come back while a file decodes.
        compiling = createPipeline(device, shader, { module, entryPoint }, all);
        compiling.catch(ignore);
        return group;
      });
      const pipeline = await this.#device.wait(activity, compiling as Promise<Pipeline['pipeline']>);
      return { pipeline, layout, bindings, uniforms };
    } catch (error) {
      if (hasCode(error, 'device-lost', 'out-of-memory')) throw error;
      // The rejection says little; the module knows the place.
      const problem = await (await import('./diagnostics.js')).firstErrorOf(module, code);
      if (!problem) throw new CompileFailure('gpu-failed', reasonOf(error), { cause: error });
      const number = code.slice(0, problem.offset).split('\n').length;
      const message = `${label}, line ${number}: ${problem.reason}, in \`${code.split('\n')[number - 1].trim()}\``;
      throw new CompileFailure('shader-error', message, { cause: error });
    }
  }
}

function createPipeline(
  device: GPUDevice,
  { label, drawsTo }: Shader,
  main: GPUProgrammableStage,
  layout: GPUPipelineLayout,
): Promise<Pipeline['pipeline']> {
  if (!drawsTo) return device.createComputePipelineAsync({ label, layout, compute: main });
  const [vertex, fragment] = [
    { ...main, entryPoint: 'corner' },
    { ...main, targets: [{ format: drawsTo }] },
  ];
  return device.createRenderPipelineAsync({ label, layout, vertex, fragment });
}

// An automatic layout would leave out the bindings that a variant happens not to use.
function createLayout(device: GPUDevice, shader: Shader): GPUBindGroupLayout {
  const visibility = shader.drawsTo ? ShaderStage.FRAGMENT : ShaderStage.COMPUTE;
  const entries = shader
    .linked()
    .bindings.map(
      ({ binding, type }): GPUBindGroupLayoutEntry =>
        type === 'texture'
          ? { binding, visibility, texture: { sampleType: 'unfilterable-float' } }
          : { binding, visibility, buffer: { type } },
    );
  return device.createBindGroupLayout({ label: shader.label, entries });
}
