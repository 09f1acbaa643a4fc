// A call of WGSL that is compiled for the CPU when a request first needs it there.
import type { CompiledFunction } from '../compiler/compile.js';
import type { Call, CpuTask, SpanCall } from '../graph/cpu-pass.js';
import type { UniformValue } from '../wgsl/uniforms.js';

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
    return { ...this.call(task, [], views), perSpan: true };
  }
}
