import { KilnError } from '../../core/errors.js';
import { areaOf, wholeOf } from '../../core/region.js';
import {
  type Bindings,
  DeviceBuffer,
  DeviceImage,
  ForeignBuffer,
  ForeignTexture,
  type GpuPass,
  type GpuTraits,
  type Grid,
  quadsIn,
  type Resource,
  type Surface,
  Table,
} from '../../graph/gpu-pass.js';
import type { Kernel } from '../../graph/kernel.js';
import { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { deathsAfter } from '../../plan/lifetimes.js';
import { type Plan, type Value, valuesOf } from '../../plan/plan.js';
import { type Shader, type Triple, UNIFORMS } from '../../wgsl/shader.js';
import type { UniformValue } from '../../wgsl/uniforms.js';

export interface Dispatch {
  readonly kind: 'dispatch';
  readonly shader: Shader;
  /** A buffer makes the dispatch indirect. */
  readonly workgroups: Triple | DeviceBuffer;
  /** In the order of the shader's bindings, with no entry for its gathered uniforms. */
  readonly resources: readonly (Resource | undefined)[];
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
  /** The outputs and the scratch memory, which need buffers from this pass on. */
  readonly creates: readonly DeviceBuffer[];
  /** What later passes may overwrite. */
  readonly releases: readonly DeviceBuffer[];
}

/** A plan's GPU commands as plain data, made without a device. */
export interface Recording {
  readonly passes: readonly RecordedPass[];
  readonly layouts: ReadonlyMap<Value, DeviceBuffer>;
}

export function layoutOf({ label, type }: Value): DeviceBuffer {
  return type.kind === 'image'
    ? new DeviceImage(label, wholeOf(type), type.format)
    : new DeviceBuffer(label, type.byteLength);
}

export function recordPlan(plan: Plan, traits: GpuTraits): Recording {
  const layouts = new Map(valuesOf(plan).map((value) => [value, layoutOf(value)]));
  const find = (values: readonly Value[]): DeviceBuffer[] => values.map((value) => layouts.get(value) as DeviceBuffer);
  const deaths = deathsAfter(
    plan,
    plan.passes.map((pass) => [pass]),
  );
  const passes = plan.passes.map(({ kernel, inputs, outputs }, i) =>
    recordPass(kernel, traits, find(inputs), find(outputs), find(deaths[i])),
  );
  return { passes, layouts };
}

/** Joins each group's passes into one, so that a single pair of timestamps stands round them. */
export function joinGroups(plan: Plan, recorded: readonly RecordedPass[]): RecordedPass[] {
  const joined: RecordedPass[] = [];
  for (const [i, pass] of recorded.entries()) {
    const { group } = plan.passes[i];
    if (!group) joined.push(pass);
    else if (group !== plan.passes[i - 1]?.group) joined.push({ ...pass, name: group });
    else {
      const earlier = joined.pop() as RecordedPass;
      joined.push({
        name: group,
        commands: earlier.commands.concat(pass.commands),
        work: earlier.work + pass.work,
        creates: earlier.creates.concat(pass.creates),
        releases: earlier.releases.concat(pass.releases),
      });
    }
  }
  return joined;
}

export function recordPass(
  kernel: Kernel,
  traits: GpuTraits,
  inputs: readonly DeviceBuffer[],
  outputs: readonly DeviceBuffer[],
  releases: readonly DeviceBuffer[],
): RecordedPass {
  const recorder = new Recorder(kernel, traits, inputs, outputs);
  kernel.gpu(recorder);
  const scratch = recorder.scratch();
  // A tile kernel states its cost for each pixel that it makes.
  const sizes = (kernel.kind === 'tile' ? outputs : inputs.concat(outputs)).map((it) =>
    it instanceof DeviceImage ? areaOf(it.region) : it.byteLength / 4,
  );
  return {
    name: kernel.name,
    commands: recorder.commands,
    work: kernel.cost * Math.max(...sizes),
    creates: outputs.concat(scratch),
    releases: releases.concat(scratch),
  };
}

export function dispatchesOf(passes: readonly RecordedPass[]): Dispatch[] {
  const dispatches: Dispatch[] = [];
  for (const { commands } of passes) for (const it of commands) if (it.kind === 'dispatch') dispatches.push(it);
  return dispatches;
}

function resourcesOf(command: Command): readonly unknown[] {
  if (command.kind === 'clear') return [command.buffer];
  if (command.kind === 'copy') return [command.from, command.to];
  return [...command.resources, command.workgroups];
}

class Recorder implements GpuPass {
  readonly traits: GpuTraits;
  readonly outputs: readonly DeviceBuffer[];
  readonly result: DeviceImage;
  readonly commands: Command[] = [];
  readonly #kernel: Kernel;
  readonly #inputs: readonly DeviceBuffer[];

  constructor(kernel: Kernel, traits: GpuTraits, inputs: readonly DeviceBuffer[], outputs: readonly DeviceBuffer[]) {
    this.#kernel = kernel;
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

  dispatch(shader: Shader, grid: Grid, bindings: Bindings): void {
    const { workgroups, fold } = this.#size(shader, grid);
    // WebGPU warns of an empty dispatch, and Dawn prints the warning to stdout.
    if (!(workgroups instanceof DeviceBuffer) && workgroups.includes(0)) return;
    const { resources, uniforms } = this.#bind(shader, bindings);
    uniforms.gridFold = fold;
    this.commands.push({ kind: 'dispatch', shader, workgroups, resources, uniforms });
  }

  draw(shader: Shader, surface: Surface, bindings: Bindings): void {
    this.commands.push({ kind: 'dispatch', shader, workgroups: [1, 1, 1], surface, ...this.#bind(shader, bindings) });
  }

  /** The buffers that the kernel made up for itself. */
  scratch(): DeviceBuffer[] {
    const known = new Set(this.#inputs.concat(this.outputs));
    const found: DeviceBuffer[] = [];
    for (const command of this.commands) {
      for (const it of resourcesOf(command)) {
        if (!(it instanceof DeviceBuffer) || it instanceof ForeignBuffer || known.has(it)) continue;
        known.add(it);
        found.push(it);
      }
    }
    return found;
  }

  #bind(
    shader: Shader,
    bindings: Bindings,
  ): { resources: Dispatch['resources']; uniforms: Record<string, UniformValue> } {
    const named = new Map<string, Resource>();
    const uniforms: Record<string, UniformValue> = {};
    for (const name in bindings) {
      const binding = bindings[name];
      const bound = binding instanceof Input ? this.buffer(binding) : binding;
      if (bound instanceof DeviceBuffer || bound instanceof Table || bound instanceof ForeignTexture)
        named.set(name, bound);
      else uniforms[name] = bound;
      if (bound instanceof DeviceImage) uniforms[`${name}View`] = viewOf(bound);
    }
    const resources = shader.bindings.map(({ name }) => {
      if (named.has(name) || (shader.uniforms && name === UNIFORMS)) return named.get(name);
      throw new Error(`nothing is bound to ${name} in ${shader.label}`);
    });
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
