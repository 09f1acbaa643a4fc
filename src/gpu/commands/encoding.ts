// Turns a scheduled recording into WebGPU calls, once every buffer and pipeline that it names exists.
import { bytesOf, roundUp } from '../../core/memory.js';
import { DeviceBuffer, ForeignBuffer, ForeignTexture, type Surface, Table } from '../../graph/gpu-pass.js';
import type { Layout } from '../../wgsl/layout.js';
import { writeUniform } from '../../wgsl/uniforms.js';
import type { PassPart } from './batches.js';
import type { Frame } from './frame.js';
import type { Command, Dispatch, RecordedPass } from './recording.js';
import type { ScheduledDispatch } from './schedule.js';

/** A caller's texture may have layers and smaller levels. */
const FIRST_PICTURE: GPUTextureViewDescriptor = { dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 };

export class PassEncoder {
  /** For each timed compute pass, the recorded pass that it is part of. */
  readonly timed: RecordedPass[] = [];
  readonly #device: GPUDevice;
  readonly #frame: Frame;
  readonly #dispatches: readonly ScheduledDispatch[];
  readonly #bindGroups: GPUBindGroup[];
  readonly #bufferOf: (named: DeviceBuffer) => GPUBuffer;
  #dispatchCount = 0;
  #compute: GPUComputePassEncoder | undefined;
  /** That which the open compute pass has. */
  #pipeline: unknown;

  /** It adds to `bindGroups` those that are missing. */
  constructor(
    device: GPUDevice,
    frame: Frame,
    dispatches: readonly ScheduledDispatch[],
    bindGroups: GPUBindGroup[],
    bufferOf: (named: DeviceBuffer) => GPUBuffer,
  ) {
    this.#device = device;
    this.#frame = frame;
    this.#dispatches = dispatches;
    this.#bindGroups = bindGroups;
    this.#bufferOf = bufferOf;
  }

  /** The calls must go through the recording's passes in order. */
  encode(encoder: GPUCommandEncoder, parts: readonly PassPart[]): void {
    for (const { pass, commands } of parts) {
      for (const command of commands) this.#encodeCommand(encoder, pass, command);
      // Timestamps stand only at the ends of a compute pass. Without them, one serves for many of ours.
      if (this.#frame.timer) this.#endCompute();
    }
    this.#endCompute();
  }

  #encodeCommand(encoder: GPUCommandEncoder, pass: RecordedPass, command: Command): void {
    if (command.kind === 'clear') {
      this.#endCompute();
      encoder.clearBuffer(this.#bufferOf(command.buffer), 0, command.buffer.byteLength);
    } else if (command.kind === 'copy') {
      const [from, to] = [this.#bufferOf(command.from), this.#bufferOf(command.to)];
      // The copy has taken over the original's slot.
      if (from === to) return;
      this.#endCompute();
      encoder.copyBufferToBuffer(from, 0, to, 0, command.byteLength);
    } else if (command.surface) this.#draw(encoder, pass, command);
    else this.#dispatch(encoder, pass, command);
  }

  #endCompute(): void {
    this.#compute?.end();
    this.#compute = this.#pipeline = undefined;
  }

  #describe(pass: RecordedPass): GPUComputePassDescriptor {
    const timestampWrites = this.#frame.timer?.nextPass();
    if (timestampWrites) this.timed.push(pass);
    return { label: pass.name, timestampWrites };
  }

  #dispatch(encoder: GPUCommandEncoder, pass: RecordedPass, dispatch: Dispatch): void {
    const { workgroups } = dispatch;
    this.#compute ??= encoder.beginComputePass(this.#describe(pass));
    this.#bind(this.#compute, dispatch);
    if (workgroups instanceof DeviceBuffer) this.#compute.dispatchWorkgroupsIndirect(this.#bufferOf(workgroups), 0);
    else this.#compute.dispatchWorkgroups(workgroups[0], workgroups[1], workgroups[2]);
  }

  #draw(encoder: GPUCommandEncoder, pass: RecordedPass, dispatch: Dispatch): void {
    this.#endCompute();
    const view = (dispatch.surface as Surface)(this.#device).createView(FIRST_PICTURE);
    const render = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
      ...this.#describe(pass),
    });
    this.#bind(render, dispatch);
    render.draw(3);
    render.end();
    this.#pipeline = undefined;
  }

  #bind(target: GPUComputePassEncoder | GPURenderPassEncoder, dispatch: Dispatch): void {
    const index = this.#dispatchCount++;
    const scheduled = this.#dispatches[index];
    const { pipeline } = scheduled.pipeline;
    this.#writeValues(dispatch, scheduled);
    // Each kind of shader has its kind of pipeline, and goes to its kind of pass.
    if (pipeline !== this.#pipeline) (target as GPUComputePassEncoder).setPipeline(pipeline as GPUComputePipeline);
    this.#pipeline = pipeline;
    this.#bindGroups[index] ??= this.#newBindGroup(dispatch, scheduled);
    target.setBindGroup(0, this.#bindGroups[index]);
  }

  #writeValues({ resources, uniforms }: Dispatch, { pipeline, slices }: ScheduledDispatch): void {
    const { ring } = this.#frame;
    for (let i = 0; i < slices.length; i++) {
      const slice = slices[i];
      if (!slice) continue;
      const table = resources[pipeline.bindings[i].name];
      if (table instanceof Table)
        ring.bytes.set(table.data instanceof Uint8Array ? table.data : bytesOf(table.data), slice.offset);
      else writeUniform(ring.view, slice.offset, pipeline.uniforms as Layout, uniforms);
      ring.markFilled(slice.offset, slice.size);
    }
  }

  #newBindGroup({ shader, resources }: Dispatch, { pipeline, slices }: ScheduledDispatch): GPUBindGroup {
    const entries = pipeline.bindings.map(({ name, binding, exact }, i): GPUBindGroupEntry => {
      const [resource, slice] = [resources[name], slices[i]];
      // A binding cannot be empty, and shaders may read any buffer as 16-byte vectors.
      const padded = (size: number): number => roundUp(Math.max(size, 1), exact && !slice ? 4 : 16);
      if (slice)
        return {
          binding,
          resource: { buffer: this.#frame.ring.buffer, offset: slice.offset, size: padded(slice.size) },
        };
      if (resource instanceof ForeignTexture) return { binding, resource: resource.texture.createView(FIRST_PICTURE) };
      if (resource instanceof ForeignBuffer)
        return { binding, resource: { buffer: resource.buffer, size: resource.byteLength } };
      const named = resource as DeviceBuffer;
      return { binding, resource: { buffer: this.#bufferOf(named), size: padded(named.byteLength) } };
    });
    return this.#device.createBindGroup({ label: shader.label, layout: pipeline.layout, entries });
  }
}
