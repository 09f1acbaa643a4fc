// Has each kernel of a plan record its commands as plain data. No device is needed, so a plan can be measured and
// printed before it runs.

import { KilnError } from '../../core/errors.js';
import { areaOf, wholeOf } from '../../core/region.js';
import {
  type Bindings,
  DeviceBuffer,
  DeviceImage,
  ForeignTexture,
  type GpuPass,
  type GpuTraits,
  type Grid,
  imageConstants,
  keyOfImage,
  quadsIn,
  type Resource,
  type Surface,
  Table,
} from '../../graph/gpu-pass.js';
import type { Kernel } from '../../graph/kernel.js';
import { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { deathsAfter } from '../../plan/lifetimes.js';
import { type Pass, type Plan, type Value, valuesOf } from '../../plan/plan.js';
import { link } from '../../wgsl/link.js';
import type { Constants } from '../../wgsl/module.js';
import type { Shader, ShaderSpec, Triple } from '../../wgsl/shader.js';
import type { UniformValue } from '../../wgsl/uniforms.js';

export interface Dispatch {
  readonly kind: 'dispatch';
  readonly shader: Shader;
  /** A buffer makes the dispatch indirect. */
  readonly workgroups: Triple | DeviceBuffer;
  readonly resources: Readonly<Record<string, Resource>>;
  readonly uniforms: Readonly<Record<string, UniformValue>>;
  /** Makes it a draw. */
  readonly surface?: Surface;
}

export type Command =
  | Dispatch
  | { readonly kind: 'clear'; readonly buffer: DeviceBuffer }
  | { readonly kind: 'copy'; readonly from: DeviceBuffer; readonly to: DeviceBuffer; readonly byteLength: number };

export interface RecordedPass {
  readonly name: string;
  readonly commands: readonly Command[];
  /** In multiply-adds, roughly. */
  readonly work: number;
  readonly inputs: readonly DeviceBuffer[];
  readonly outputs: readonly DeviceBuffer[];
  /** Passes in a row with the same group are timed as one, under this name. */
  readonly group?: string;
}

/** GPU commands as plain data, made without a device: those of a plan, or of one tile. */
export interface Recording {
  /** They hold their data before the first pass. */
  readonly inputs: readonly DeviceBuffer[];
  readonly passes: readonly RecordedPass[];
  /** They are needed after the last pass. */
  readonly results: readonly DeviceBuffer[];
  /** The inputs belong to this recording alone, so it may overwrite them. */
  readonly ownsInputs?: boolean;
  /** For each pass, the values that later passes may overwrite. It must follow from the rest, which is the shape. */
  deaths(): readonly (readonly DeviceBuffer[])[];
}

export interface RecordedPlan extends Recording {
  readonly buffers: ReadonlyMap<Value, DeviceBuffer>;
}

export function bufferOfValue({ label, type }: Value): DeviceBuffer {
  return type.kind === 'image' ? new DeviceImage(label, wholeOf(type), type) : new DeviceBuffer(label, type.byteLength);
}

export function recordPlan(plan: Plan, traits: GpuTraits): RecordedPlan {
  const values = valuesOf(plan);
  const buffers = new Map<Value, DeviceBuffer>();
  for (const value of values) buffers.set(value, bufferOfValue(value));
  const find = (some: readonly Value[]): DeviceBuffer[] => some.map((value) => buffers.get(value) as DeviceBuffer);
  return {
    buffers,
    inputs: find(plan.inputs),
    passes: plan.passes.map((pass) => recordPass(pass, traits, find(pass.inputs), find(pass.outputs))),
    results: find([...plan.reads.map(({ value }) => value), ...values.filter(({ cacheAs }) => cacheAs.length > 0)]),
    deaths: () =>
      deathsAfter(
        plan,
        plan.passes.map((pass) => [pass]),
      ).map(find),
  };
}

export function recordPass(
  pass: Pass,
  traits: GpuTraits,
  inputs: readonly DeviceBuffer[],
  outputs: readonly DeviceBuffer[],
): RecordedPass {
  const { kernel, group } = pass;
  const recorder = new Recorder(pass, traits, inputs, outputs);
  kernel.gpu(recorder);
  // A tile kernel states its cost for each pixel that it makes.
  let size = 0;
  for (const it of kernel.kind === 'tile' ? outputs : inputs.concat(outputs)) {
    size = Math.max(size, it instanceof DeviceImage ? areaOf(it.region) : it.byteLength / 4);
  }
  const work = kernel.cost * size;
  return { name: kernel.name, commands: recorder.commands, work, inputs, outputs, group };
}

export function dispatchesOf(passes: readonly RecordedPass[]): Dispatch[] {
  const dispatches: Dispatch[] = [];
  for (const { commands } of passes) for (const it of commands) if (it.kind === 'dispatch') dispatches.push(it);
  return dispatches;
}

export function resourcesOf(command: Command): Resource[] {
  if (command.kind === 'clear') return [command.buffer];
  if (command.kind === 'copy') return [command.from, command.to];
  const resources = Object.values(command.resources);
  return command.workgroups instanceof DeviceBuffer ? [...resources, command.workgroups] : resources;
}

class Recorder implements GpuPass {
  readonly traits: GpuTraits;
  readonly isLive: boolean;
  readonly outputs: readonly DeviceBuffer[];
  readonly result: DeviceImage;
  readonly commands: Command[] = [];
  readonly #kernel: Kernel;
  readonly #inputs: readonly DeviceBuffer[];

  constructor(pass: Pass, traits: GpuTraits, inputs: readonly DeviceBuffer[], outputs: readonly DeviceBuffer[]) {
    this.#kernel = pass.kernel;
    // A live chain has its steps' results held without pinning them.
    this.isLive = pass.outputs.some(({ cacheAs }) => cacheAs.some(({ pinned }) => !pinned));
    this.traits = traits;
    this.#inputs = inputs;
    this.outputs = outputs;
    this.result = outputs[0] as DeviceImage;
  }

  buffer(input: Input): DeviceBuffer {
    return this.#inputs[this.#kernel.inputs.indexOf(input)];
  }

  image(input: Input<ImageType>): DeviceImage {
    return this.buffer(input) as DeviceImage;
  }

  dispatch(given: ShaderSpec | Shader, grid: Grid, bindings: Bindings): void {
    const shader = 'modules' in given ? this.#link(given, bindings) : given;
    const { workgroups, fold } = this.#size(shader, grid);
    // WebGPU warns of an empty dispatch, and Dawn prints the warning to stdout.
    if (!(workgroups instanceof DeviceBuffer) && workgroups.includes(0)) return;
    const { resources, uniforms } = this.#bind(bindings);
    uniforms.gridFold = fold;
    this.commands.push({ kind: 'dispatch', shader, workgroups, resources, uniforms });
  }

  draw(spec: ShaderSpec, surface: Surface, bindings: Bindings): void {
    const shader = this.#link(spec, bindings);
    this.commands.push({ kind: 'dispatch', shader, workgroups: [1, 1, 1], surface, ...this.#bind(bindings) });
  }

  /** A shader is specialised on the layout and the border of each image that is bound to it. */
  #link(spec: ShaderSpec, bindings: Bindings): Shader {
    const images: Parameters<typeof imageConstants>[] = [];
    for (const name in bindings) {
      const binding = bindings[name];
      const bound = binding instanceof Input ? this.buffer(binding) : binding;
      if (!(bound instanceof DeviceImage)) continue;
      const border = binding instanceof Input ? binding.border : undefined;
      images.push([name, bound.layout, border]);
    }
    return link(
      spec,
      images.map(keyOfImage).join(),
      (): Constants => Object.assign({}, ...images.map((image) => imageConstants(...image))),
    );
  }

  #bind(bindings: Bindings): { resources: Dispatch['resources']; uniforms: Record<string, UniformValue> } {
    const resources: Record<string, Resource> = {};
    const uniforms: Record<string, UniformValue> = {};
    for (const name in bindings) {
      const binding = bindings[name];
      const bound = binding instanceof Input ? this.buffer(binding) : binding;
      if (bound instanceof DeviceBuffer || bound instanceof Table || bound instanceof ForeignTexture)
        resources[name] = bound;
      else uniforms[name] = bound;
      if (bound instanceof DeviceImage) uniforms[`${name}View`] = viewOf(bound);
    }
    return { resources, uniforms };
  }

  clear(buffer: DeviceBuffer): void {
    this.commands.push({ kind: 'clear', buffer });
  }

  copy(from: DeviceBuffer, to: DeviceBuffer, byteLength: number): void {
    this.commands.push({ kind: 'copy', from, to, byteLength });
  }

  /** `fold` is how far each step in z moves a workgroup in x and y. */
  #size(shader: Shader, grid: Grid): { workgroups: Triple | DeviceBuffer; fold: readonly [number, number] } {
    if ('exactly' in grid) return { workgroups: grid.exactly, fold: [0, 0] };
    if ('indirect' in grid) {
      return { workgroups: grid.indirect instanceof Input ? this.buffer(grid.indirect) : grid.indirect, fold: [0, 0] };
    }
    const [[across, down = 1], [perX, perY]] =
      'threads' in grid ? [grid.threads, shader.workgroupSize] : [grid.workgroups, [1, 1]];
    const [x, y] = [Math.ceil(across / perX), Math.ceil(down / perY)];
    const limit = this.traits.maxWorkgroupsPerDimension;
    if (x > limit && y > limit) throw new KilnError('too-large', `${shader.label} would need ${x}×${y} workgroups`);
    const layers = Math.max(1, Math.ceil(Math.max(x, y) / limit));
    const folded = Math.ceil(Math.max(x, y) / layers);
    return x >= y
      ? { workgroups: [folded, y, layers], fold: [folded, 0] }
      : { workgroups: [x, folded, layers], fold: [0, folded] };
  }
}

/** The `View` struct of pixels.wgsl. */
function viewOf({ region }: DeviceImage): UniformValue {
  return { origin: [region.x, region.y], size: [region.width, region.height], pitch: quadsIn(region.width) };
}
