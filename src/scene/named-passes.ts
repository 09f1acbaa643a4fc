import { layoutOf } from '../gpu/commands/recording.js';
import type { DeviceBuffer, DeviceImage, GpuPass } from '../graph/gpu-pass.js';
import type { Kernel, WholeKernel } from '../graph/kernel.js';
import { Input, type Node, type ResultNode, wholeNodes } from '../graph/nodes.js';
import { hostBytes, type ValueType } from '../graph/types.js';

/** The same result of a kernel, which plans and profiles then call `name`. */
export function renamed<Type extends ValueType>(name: string, node: Node<Type>): Node<Type> {
  const result = node as ResultNode<Type>;
  return { ...result, kernel: { ...result.kernel, name } };
}

/**
 * The same results, as one pass called `name`. It takes in every kernel that they come from, back to the sources and
 * the kept values, and those must all be whole kernels.
 */
export function asOnePass<const Nodes extends readonly Node[]>(name: string, nodes: Nodes): Nodes {
  const results = nodes as readonly Node[] as readonly ResultNode[];
  const kernels = [...kernelsBehind(results)];
  const stored = kernels
    .flatMap(({ inputs }) => inputs.map(({ node }) => node))
    .filter(({ kind }) => kind !== 'result');
  const inputs = [...new Set(stored)].map((node) => new Input(node));

  /** Gives each kernel's outputs a place, and then finds any input's. */
  function placeValues<Place>(
    outputs: readonly Place[],
    outside: (input: Input) => Place,
    between: (label: string, type: ValueType) => Place,
  ): { outputsOf(kernel: Kernel): Place[]; placeOf(input: Input): Place } {
    const placeFor = (kernel: Kernel, type: ValueType, index: number): Place =>
      outputs[results.findIndex((it) => it.kernel === kernel && it.index === index)] ?? between(kernel.name, type);
    const places = new Map<Kernel, Place[]>(
      kernels.map((kernel) => [kernel, kernel.outputs.map((type, i) => placeFor(kernel, type, i))]),
    );
    const outputsOf = (kernel: Kernel): Place[] => places.get(kernel) as Place[];
    const placeOf = ({ node }: Input): Place =>
      node.kind === 'result'
        ? outputsOf(node.kernel)[node.index]
        : outside(inputs.find((it) => it.node === node) as Input);
    return { outputsOf, placeOf };
  }

  const types = nodes.map(({ type }) => type);
  const work = kernels.reduce((sum, it) => sum + it.cost * largestOf(it.inputs, it.outputs), 0);
  return wholeNodes(types, {
    name,
    inputs,
    cost: work / largestOf(inputs, types),
    gpu(pass) {
      const between = (label: string, type: ValueType): DeviceBuffer => layoutOf({ label, type, cacheAs: [] });
      const { outputsOf, placeOf } = placeValues(pass.outputs, (input) => pass.buffer(input), between);
      for (const kernel of kernels) kernel.gpu(innerPass(pass, outputsOf(kernel), placeOf));
    },
    async cpu(pass) {
      const between = (_: string, type: ValueType): Uint8Array => pass.temporary(hostBytes(type));
      const { outputsOf, placeOf } = placeValues(pass.outputs, (input) => pass.input(input), between);
      for (const kernel of kernels) await kernel.cpu({ ...pass, outputs: outputsOf(kernel), input: placeOf });
    },
  }) as readonly Node[] as Nodes;
}

/** Each comes after those that it reads. */
function kernelsBehind(nodes: readonly Node[], found = new Set<WholeKernel>()): Set<WholeKernel> {
  for (const node of nodes) {
    if (node.kind !== 'result') continue;
    const { kernel } = node;
    if (kernel.kind !== 'whole') throw new Error(`${kernel.name} runs in tiles, and cannot join another pass`);
    if (found.has(kernel)) continue;
    const sources = kernel.inputs.map((input) => input.node);
    kernelsBehind(sources, found).add(kernel);
  }
  return found;
}

/** In words, which is what a kernel's cost is counted for. */
function largestOf(inputs: readonly Input[], outputs: readonly ValueType[]): number {
  return Math.max(1, ...[...inputs.map(({ node }) => node.type), ...outputs].map((type) => hostBytes(type) / 4));
}

/** Records on `outer`, which knows nothing of an inner kernel's inputs, so they are looked up on the way. */
function innerPass(outer: GpuPass, outputs: DeviceBuffer[], buffer: (input: Input) => DeviceBuffer): GpuPass {
  const resolve = <Named extends object>(named: Named): Named =>
    Object.fromEntries(Object.entries(named).map(([key, it]) => [key, it instanceof Input ? buffer(it) : it])) as Named;
  return {
    traits: outer.traits,
    outputs,
    result: outputs[0] as DeviceImage,
    buffer,
    image: (input) => buffer(input) as DeviceImage,
    dispatch: (shader, grid, bindings) => outer.dispatch(shader, resolve(grid), resolve(bindings)),
    draw: (shader, surface, bindings) => outer.draw(shader, surface, resolve(bindings)),
    clear: (cleared) => outer.clear(cleared),
    copy: (from, to, byteLength) => outer.copy(from, to, byteLength),
  };
}
