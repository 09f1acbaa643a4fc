import { ignore } from '../../core/async/promises.js';
import { KilnError, reasonOf } from '../../core/errors.js';
import { LruCache } from '../../core/lru-cache.js';
import type { LinkedShader, Shader } from '../../wgsl/shader.js';
import type { CheckedDevice } from './checked-device.js';
import { ShaderStage } from './flags.js';
import { validateModule } from './validation.js';

export interface Pipeline extends Pick<LinkedShader, 'bindings' | 'uniforms'> {
  readonly pipeline: GPUComputePipeline | GPURenderPipeline;
  readonly layout: GPUBindGroupLayout;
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
    const { key } = shader;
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
    await shader.load?.();
    const { entryPoint, bindings, uniforms, ...linked } = shader.linked();
    const code = linked.code(!device.adapterInfo.isFallbackAdapter);
    const activity = `compiling ${label}`;
    this.#device.counts.pipelines++;
    let module: GPUShaderModule | undefined;
    try {
      let compiling: Promise<Pipeline['pipeline']> | undefined;
      const layout = await this.#device.check(activity, () => {
        module = device.createShaderModule({ label, code });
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
      // The rejection says little; the module knows the place.
      const problem = (await module?.getCompilationInfo())?.messages.find(({ type }) => type === 'error');
      if (!problem) throw error;
      const line = code.split('\n')[problem.lineNum - 1]?.trim();
      const place = `line ${problem.lineNum}, column ${problem.linePos}`;
      throw new KilnError('shader-error', `${label}, ${place}: ${reasonOf(problem)}, in \`${line}\``, { cause: error });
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
