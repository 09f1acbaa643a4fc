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
import { type Pass, type Plan, type Value, valuesOf, workOfPass } from '../../plan/plan.js';
import { link } from '../../wgsl/link.js';
import type { Constants } from '../../wgsl/module.js';
import type { Shader, ShaderSpec, Triple } from '../../wgsl/shader.js';
import type { UniformValue } from '../../wgsl/uniforms.js';

const GRID_START: readonly number[] = [0, 0];

export interface Dispatch {
  readonly kind: 'dispatch';
  readonly shader: Shader;
  /** A buffer makes the dispatch indirect. */
  readonly workgroups: Triple | DeviceBuffer;
  readonly resources: Readonly<Record<string, Resource>>;
  readonly uniforms: Readonly<Record<string, UniformValue>>;
  /** Its share of its pass's multiply-adds, roughly. */
  readonly work: number;
  /** Its shader finds its place through `grid.wgsl`. */
  readonly mayBeCut?: boolean;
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

/** What commands are recorded for. */
export interface RecordingTarget {
  readonly traits: GpuTraits;
  /** A dispatch with more multiply-adds than this is cut into parts. */
  readonly mostWork: number;
}

export function bufferOfValue({ label, type }: Value): DeviceBuffer {
  return type.kind === 'image' ? new DeviceImage(label, wholeOf(type), type) : new DeviceBuffer(label, type.byteLength);
}

export function recordPlan(plan: Plan, target: RecordingTarget): RecordedPlan {
  const values = valuesOf(plan);
  const buffers = new Map<Value, DeviceBuffer>();
  for (const value of values) buffers.set(value, bufferOfValue(value));
  const find = (some: readonly Value[]): DeviceBuffer[] => some.map((value) => buffers.get(value) as DeviceBuffer);
  return {
    buffers,
    inputs: find(plan.inputs),
    passes: plan.passes.map((pass) => recordPass(pass, target, find(pass.inputs), find(pass.outputs))),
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
  { traits, mostWork }: RecordingTarget,
  inputs: readonly DeviceBuffer[],
  outputs: readonly DeviceBuffer[],
): RecordedPass {
  const { kernel, group } = pass;
  const recorder = new Recorder(pass, traits, inputs, outputs);
  kernel.gpu(recorder);
  const commands = recorder.finish(workOfPass(pass, inputs, outputs, sizeOf), mostWork);
  return { name: kernel.name, commands, inputs, outputs, group };
}

/** Cuts across the rows where there are enough of them. The parts run one after another, with the same result. */
function cutDispatch(whole: Dispatch, mostWork: number): Dispatch[] {
  const workgroups = whole.workgroups as Triple;
  const wanted = Math.ceil(whole.work / mostWork);
  const axis = workgroups[1] >= Math.min(wanted, workgroups[0]) ? 1 : 0;
  const step = Math.max(1, Math.floor(workgroups[axis] / wanted));
  return Array.from({ length: Math.ceil(workgroups[axis] / step) }, (_, i) => {
    const count = Math.min(step, workgroups[axis] - i * step);
    return {
      ...whole,
      workgroups: workgroups.with(axis, count) as unknown as Triple,
      uniforms: { ...whole.uniforms, gridOrigin: GRID_START.with(axis, i * step) },
      work: (whole.work * count) / workgroups[axis],
    };
  });
}

function sizeOf(buffer: DeviceBuffer): number {
  return buffer instanceof DeviceImage ? areaOf(buffer.region) : buffer.byteLength / 4;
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
  readonly #commands: Command[] = [];
  readonly #dispatches: { work: number }[] = [];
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
    uniforms.gridFold = fold ?? GRID_START;
    uniforms.gridOrigin = GRID_START;
    this.#add({ kind: 'dispatch', shader, workgroups, resources, uniforms, work: 0, mayBeCut: fold !== undefined });
  }

  draw(spec: ShaderSpec, surface: Surface, bindings: Bindings): void {
    const shader = this.#link(spec, bindings);
    this.#add({ kind: 'dispatch', shader, workgroups: [1, 1, 1], surface, ...this.#bind(bindings), work: 0 });
  }

  /** Shares the pass's work evenly among its dispatches, and cuts those that are too heavy and can be. */
  finish(work: number, mostWork: number): Command[] {
    for (const dispatch of this.#dispatches) dispatch.work = work / this.#dispatches.length;
    if (work <= mostWork) return this.#commands;
    return this.#commands.flatMap((it): Command[] =>
      it.kind === 'dispatch' && it.mayBeCut ? cutDispatch(it, mostWork) : [it],
    );
  }

  #add(dispatch: Dispatch): void {
    this.#commands.push(dispatch);
    this.#dispatches.push(dispatch);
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
    this.#commands.push({ kind: 'clear', buffer });
  }

  copy(from: DeviceBuffer, to: DeviceBuffer, byteLength: number): void {
    this.#commands.push({ kind: 'copy', from, to, byteLength });
  }

  /** `fold` is how far each step in z moves a workgroup in x and y. */
  #size(shader: Shader, grid: Grid): { workgroups: Triple | DeviceBuffer; fold?: readonly [number, number] } {
    if ('exactly' in grid) return { workgroups: grid.exactly };
    if ('indirect' in grid) {
      return { workgroups: grid.indirect instanceof Input ? this.buffer(grid.indirect) : grid.indirect };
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
