// `map` on an array. Maps that feed each other are fused: one pass reads the arrays that they start from, and works out
// every formula for each element.
import { viewAs } from '../../core/memory.js';
import type { Kernel } from '../../graph/kernel.js';
import { type BufferNode, Input, wholeNodes } from '../../graph/nodes.js';
import { type ArrayNodes, CHUNK_LENGTH, chunkCount, chunkOf, ELEMENT_COST } from '../../kernel-kit/array/array.js';
import { CompiledCall } from '../../kernel-kit/compiled-call.js';
import { inserted } from '../../wgsl/declarations.js';
import { textModule } from '../../wgsl/module.js';
import { applyEdits, type UserModule } from '../../wgsl/user-source.js';
import { type Formula, MOST_ARRAYS, type Uniform } from './formula.js';
import mapWgsl from './map.wgsl';

/** As for a run of pointwise steps. */
const MOST_FORMULAS = 32;
const THREADS = 256;
/** In multiply-adds, roughly, for each character of an expression. */
const TEXT_COST = 0.2;

/** A formula whose arguments may be the results of others. */
type Fused = Formula<ArrayNodes | Uniform | Fused>;

/** A map's kernel says what it computes, so that a later map can take that in. */
type MapKernel = Kernel & { readonly fused?: Fused };

/** A fused formula, written out: each part once, and after those that it needs. */
export interface MapProgram {
  readonly formulas: readonly Fused[];
  readonly arrays: readonly ArrayNodes[];
  readonly uniforms: Readonly<Record<string, number>>;
  /** Declares those uniforms, and `fn mapped`, which takes the index and an element of each array. */
  readonly wgsl: string;
}

/** `mapped` is the formula's first array, whose length the others have. `count` is how much of it is in use. */
export function mapElements(mapped: BufferNode, formula: Formula, count: BufferNode | undefined): BufferNode {
  const joined: Fused = {
    ...formula,
    args: formula.args.map((it) => ('elements' in it && fusedIn(it.elements)) || it),
  };
  const whole = programOf(joined);
  const fits = whole.arrays.length <= MOST_ARRAYS && whole.formulas.length <= MOST_FORMULAS;
  const [fused, program] = fits ? [joined, whole] : [formula, programOf(formula)];
  const { formulas, arrays, uniforms } = program;

  const inputs = arrays.map(({ elements }) => new Input(elements));
  const length = count && new Input(count);
  const cost = formulas.reduce(
    (total, { module }) => total + TEXT_COST * module.text.length,
    ELEMENT_COST * inputs.length,
  );
  const compiled = new CompiledCall(async () => (await import('./map-compiler.js')).compileMap(program), uniforms);
  const kernel: Parameters<typeof wholeNodes>[1] & { fused: Fused } = {
    name: formulas.map(({ module }) => module.name).join(' + '),
    inputs: length ? [...inputs, length] : inputs,
    cost,
    fused,
    prepareCpu: compiled.prepare,
    gpu(pass) {
      const vectorCount = Math.ceil(mapped.type.byteLength / 16);
      const shader = {
        label: 'map',
        modules: [mapWgsl, textModule(vectorWgsl(program))],
        userModules: formulas.map(withEntryPoint),
      };
      const buffers = Object.fromEntries(inputs.map((input, i) => [`array${i}`, input]));
      pass.dispatch(
        { ...shader, workgroup: [THREADS, 1] },
        { threads: [vectorCount] },
        { ...uniforms, ...buffers, vectorCount, result: pass.outputs[0] },
      );
    },
    cpu(pass) {
      const wordsOf = (input: Input): Uint32Array => viewAs(Uint32Array, pass.input(input));
      const result = viewAs(Uint32Array, pass.outputs[0]).subarray(0, length && wordsOf(length)[0]);
      return pass.run(chunkCount(result), cost * result.length, (task, index) => {
        const chunk = chunkOf(result, index);
        const operands = inputs.map((input) => task.read(chunkOf(wordsOf(input).subarray(0, result.length), index)));
        task.call(compiled.call(task, [index * CHUNK_LENGTH, 0, chunk.length, task.write(chunk)], operands));
      });
    },
  };
  return wholeNodes([mapped.type], kernel)[0];
}

function fusedIn(node: BufferNode): Fused | undefined {
  return node.kind === 'result' ? (node.kernel as MapKernel).fused : undefined;
}

function programOf(last: Fused): MapProgram {
  const [formulas, arrays, uniforms]: [Fused[], ArrayNodes[], Record<string, number>] = [[], [], {}];
  const [declarations, statements]: string[][] = [[], []];
  const names = new Map<object, string>();
  function declare(it: Fused['args'][number]): string {
    if ('elements' in it) return `element${arrays.push(it) - 1}`;
    if ('value' in it) {
      const name = `number${Object.keys(uniforms).length}`;
      uniforms[name] = it.value;
      declarations.push(`var<uniform> ${name}: ${it.type};`);
      return name;
    }
    const args = it.args.map(nameOf);
    const i = formulas.push(it) - 1;
    declarations.push(applyEdits(it.module.text, it.module.edits).replace('formula', `formula${i}`));
    statements.push(`let value${i} = formula${i}(index, ${args.join(', ')});`);
    return `value${i}`;
  }
  function nameOf(it: Fused['args'][number]): string {
    const key = 'elements' in it ? it.elements : it;
    if (!names.has(key)) names.set(key, declare(it));
    return names.get(key) as string;
  }
  const result = nameOf(last);
  const parameters = arrays.map(({ type }, i) => `element${i}: ${type}`).join(', ');
  const mapped = `fn mapped(index: u32, ${parameters}) -> ${last.type} { ${statements.join('\n')} return ${result}; }`;
  return { formulas, arrays, uniforms, wgsl: [...declarations, mapped].join('\n') };
}

function vectorWgsl({ wgsl, arrays }: MapProgram): string {
  const lanes = [0, 1, 2, 3].map(
    (lane) => `mapped(4 * at + ${lane}, ${arrays.map((_, i) => `array${i}[at][${lane}]`)})`,
  );
  return [
    wgsl,
    ...arrays.map(({ type }, i) => `var<storage, read> array${i}: array<vec4<${type}>>;`),
    `fn mappedVector(at: u32) -> vec4u { return bitcast<vec4u>(vec4(${lanes})); }`,
  ].join('\n');
}

/** A device refuses what a compute shader may not call only where one does call it. */
function withEntryPoint({ module, args }: Fused): UserModule {
  const main = `@compute @workgroup_size(1) fn kiln_main() { _ = formula(0${', 0'.repeat(args.length)}); }`;
  return { ...module, edits: [...module.edits, inserted(module.text.length, main)] };
}
