import { bytesOf, roundUp } from '../../core/memory.js';
import { DeviceBuffer, ForeignBuffer, ForeignTexture, type Surface, Table } from '../../graph/gpu-pass.js';
import type { Shader } from '../../wgsl/shader.js';
import type { UniformLayout } from '../../wgsl/uniforms.js';
import type { Pipeline } from '../device/pipeline-cache.js';
import type { Lease } from '../memory/buffer-pool.js';
import type { BindGroupCache } from './bind-groups.js';
import type { Frame } from './frame.js';
import type { Command, Dispatch, RecordedPass } from './recording.js';

/** A caller's texture may have layers and smaller levels. */
const FIRST_PICTURE: GPUTextureViewDescriptor = { dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 };

/** The ring slices that the dispatches will take. */
export function sliceSizesOf(dispatches: readonly Dispatch[]): number[] {
  const sizes: number[] = [];
  for (const { shader, resources } of dispatches) {
    if (shader.uniforms) sizes.push(shader.uniforms.size);
    for (const resource of resources) if (resource instanceof Table) sizes.push(resource.data.byteLength);
  }
  return sizes;
}

/** Turns recorded passes into WebGPU calls, once every buffer and pipeline that they name exists. */
export class PassEncoder {
  /** For each timed compute pass, the recorded pass that it is part of. */
  readonly timed: RecordedPass[] = [];
  readonly #device: GPUDevice;
  readonly #bindGroups: BindGroupCache;
  readonly #frame: Frame;
  readonly #pipelines: ReadonlyMap<Shader, Pipeline>;
  readonly #leases: ReadonlyMap<DeviceBuffer, Lease>;

  constructor(
    device: GPUDevice,
    bindGroups: BindGroupCache,
    frame: Frame,
    pipelines: ReadonlyMap<Shader, Pipeline>,
    leases: ReadonlyMap<DeviceBuffer, Lease>,
  ) {
    this.#device = device;
    this.#bindGroups = bindGroups;
    this.#frame = frame;
    this.#pipelines = pipelines;
    this.#leases = leases;
  }

  encode(encoder: GPUCommandEncoder, passes: readonly RecordedPass[]): void {
    let compute: GPUComputePassEncoder | undefined;
    const endCompute = (): void => {
      compute?.end();
      compute = undefined;
    };
    for (const pass of passes) {
      for (const command of pass.commands) {
        if (command.kind === 'dispatch' && !command.surface) {
          compute ??= encoder.beginComputePass(this.#describe(pass));
          this.#dispatch(compute, command);
        } else {
          endCompute();
          this.#encodeOutside(encoder, pass, command);
        }
      }
      // Timestamps stand only at the ends of a compute pass. Without them, one serves for many of ours.
      if (this.#frame.timer) endCompute();
    }
    endCompute();
  }

  #encodeOutside(encoder: GPUCommandEncoder, pass: RecordedPass, command: Command): void {
    if (command.kind === 'dispatch') this.#draw(encoder, pass, command);
    else if (command.kind === 'clear') encoder.clearBuffer(this.#buffer(command.buffer), 0, command.buffer.byteLength);
    else encoder.copyBufferToBuffer(this.#buffer(command.from), 0, this.#buffer(command.to), 0, command.byteLength);
  }

  #describe(pass: RecordedPass): GPUComputePassDescriptor {
    const timestampWrites = this.#frame.timer?.nextPass();
    if (timestampWrites) this.timed.push(pass);
    return { label: pass.name, timestampWrites };
  }

  #dispatch(compute: GPUComputePassEncoder, dispatch: Dispatch): void {
    const { workgroups } = dispatch;
    this.#bind(compute, dispatch);
    if (workgroups instanceof DeviceBuffer) compute.dispatchWorkgroupsIndirect(this.#buffer(workgroups), 0);
    else compute.dispatchWorkgroups(...workgroups);
  }

  #draw(encoder: GPUCommandEncoder, pass: RecordedPass, dispatch: Dispatch): void {
    const view = (dispatch.surface as Surface)(this.#device).createView(FIRST_PICTURE);
    const render = encoder.beginRenderPass({
      ...this.#describe(pass),
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    this.#bind(render, dispatch);
    render.draw(3);
    render.end();
  }

  #bind(target: GPUComputePassEncoder | GPURenderPassEncoder, dispatch: Dispatch): void {
    const { shader } = dispatch;
    const { pipeline, layouts } = this.#pipelines.get(shader) as Pipeline;
    const entries = layouts.map((): GPUBindGroupEntry[] => []);
    for (const [i, { group, binding }] of shader.bindings.entries()) {
      entries[group].push({ binding, resource: this.#resource(dispatch, i) });
    }
    // Each kind of shader has its kind of pipeline, and goes to its kind of pass.
    (target as GPUComputePassEncoder).setPipeline(pipeline as GPUComputePipeline);
    for (const [group, layout] of layouts.entries()) {
      target.setBindGroup(group, this.#bindGroups.get(shader.label, layout, entries[group]));
    }
  }

  #resource({ shader, resources, uniforms }: Dispatch, index: number): GPUBindingResource {
    const resource = resources[index];
    const { ring } = this.#frame;
    if (resource instanceof ForeignTexture) return resource.texture.createView(FIRST_PICTURE);
    if (resource instanceof ForeignBuffer) return { buffer: resource.buffer, size: resource.byteLength };
    if (resource instanceof DeviceBuffer) {
      // A binding cannot be empty, and shaders may read any buffer as 16-byte vectors.
      const size = roundUp(Math.max(resource.byteLength, 1), shader.bindings[index].exact ? 4 : 16);
      return { buffer: this.#buffer(resource), size };
    }
    if (resource) {
      const bytes = bytesOf(resource.data);
      return ring.slice(bytes.length, (view, offset) => new Uint8Array(view.buffer).set(bytes, offset));
    }
    const layout = shader.uniforms as UniformLayout;
    return ring.slice(layout.size, (view, offset) => layout.write(view, offset, uniforms));
  }

  #buffer(layout: DeviceBuffer): GPUBuffer {
    return (this.#leases.get(layout) as Lease).buffer;
  }
}
