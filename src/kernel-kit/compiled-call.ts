// A call of WGSL that is compiled for the CPU when a request first needs it there.
import type { CompiledFunction } from '../compiler/compile.js';
import type { OwnShader } from '../compiler/own-shaders.js';
import type { Call, CpuTask, CpuTile, SpanCall } from '../graph/cpu-pass.js';
import type { Input } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { UniformValue } from '../wgsl/uniforms.js';
import type { BoundValues } from './values.js';

export class CompiledCall {
  readonly #compile: () => Promise<CompiledFunction>;
  readonly #values: Readonly<Record<string, UniformValue>>;
  #ready: { readonly compiled: CompiledFunction; readonly data: Int32Array } | undefined;

  /** `values` are those of the uniforms, by name. */
  constructor(compile: () => Promise<CompiledFunction>, values: Readonly<Record<string, UniformValue>>) {
    this.#compile = compile;
    this.#values = values;
  }

  /** A kernel's or a step's `prepareCpu`. */
  readonly prepare = async (): Promise<void> => {
    if (this.#ready) return;
    const compiled = await this.#compile();
    this.#ready = { compiled, data: compiled.dataFor(this.#values) };
  };

  /** `first` are the arguments that a call on a span is given anyway, and `more` those that follow the usual ones. */
  call(task: CpuTask, first: readonly number[], more: readonly number[]): Call {
    if (!this.#ready) throw new Error('compiled code was called before it was prepared');
    const { id, module, scratchBytes } = this.#ready.compiled;
    return {
      entry: { id, module },
      args: [...first, task.read(this.#ready.data), task.scratch(scratchBytes), ...more],
    };
  }

  onSpan(task: CpuTask, views: readonly number[] = []): SpanCall {
    const { entry, args } = this.call(task, [], views);
    return { entry, args, perSpan: true };
  }
}

/** For one of Kiln's own shaders. It may read images with `…Pixel`, and no other buffer. */
export function compiledFrom(
  shader: Omit<OwnShader, 'images'>,
  { bindings, inputs }: BoundValues<object>,
): { prepareCpu(): Promise<void>; cpu(tile: CpuTile): SpanCall } {
  const read = [...inputs] as [string, Input<ImageType>][];
  const compile = async (): Promise<CompiledFunction> => {
    const images = read.map(([name, { node, border }]) => [name, node.type, border] as const);
    return (await import('../compiler/own-shaders.js')).compileOwn({ ...shader, images });
  };
  const compiled = new CompiledCall(compile, bindings as Record<string, UniformValue>);
  const viewsIn = (tile: CpuTile): number[] => read.map(([, input]) => tile.view(input));
  return { prepareCpu: compiled.prepare, cpu: (tile) => compiled.onSpan(tile, viewsIn(tile)) };
}
