import { KilnError } from '../../core/errors.js';
import { newId } from '../../core/ids.js';
import type { PixelFormat } from '../../core/pixels.js';
import { DeviceBuffer, type GpuPass, type Grid, quadsIn, Table } from '../../graph/gpu-pass.js';
import { type BufferNode, Input, type Node, wholeNodes } from '../../graph/nodes.js';
import type { ValueType } from '../../graph/types.js';
import type { Shader, ShaderBinding, Triple } from '../../wgsl/shader.js';
import { type GridPart, partsOfGrid, SHIFTED_IDS } from './grid-parts.js';
import type { KernelProgram } from './kernel-program.js';
import { completeKernel, slotsOf } from './kernel-shader.js';
import { needsGpu } from './needs-gpu.js';
import type { KernelResource } from './resources.js';

/** What a buffer or an image starts from. */
export interface Bound {
  readonly type: ValueType;
  /** Without it, zeros. */
  readonly node?: Node;
  /** Of its open array. */
  readonly length?: number;
  /** Where only the device knows the length: a count of numbers, and how many of them make an item. */
  readonly counted?: { readonly count: BufferNode; readonly numbersPerItem: number };
}

export interface Launch {
  readonly workgroups: Triple | BufferNode;
  readonly uniforms: ReadonlyMap<KernelResource, Uint8Array>;
  readonly buffers: ReadonlyMap<KernelResource, Bound>;
}

/** A guess: nothing says how long a user's kernel takes. */
const KERNEL_COST = 200;

/** One dispatch of a full kernel. It gives a node for each resource that the kernel writes. */
export function launchKernel(program: KernelProgram, launch: Launch): Map<KernelResource, Node> {
  const { workgroups, uniforms, buffers } = launch;
  const shader = shaderFor(program, launch);
  const indirect = 'kind' in workgroups ? workgroups : undefined;
  const written: KernelResource[] = [];
  const inputs = new Map<Node, Input>();
  const read = (node: Node | undefined): unknown => node && inputs.set(node, new Input(node));
  for (const [resource, { node, counted }] of buffers) {
    if (resource.writes) written.push(resource);
    read(node);
    read(counted?.count);
  }
  read(indirect);

  function gpu(pass: GpuPass): void {
    const bufferOf = (node: Node): DeviceBuffer => pass.buffer(inputs.get(node) as Input);
    const bindings: Record<string, DeviceBuffer | Table> = {};
    for (const [{ name }, bytes] of uniforms) bindings[name] = new Table(bytes);
    for (const [resource, { node, counted }] of buffers) {
      const output = pass.outputs[written.indexOf(resource)];
      bindings[resource.name] = prepareBuffer(pass, resource, node && bufferOf(node), output);
      if (counted) bindings[lengthName(resource)] = bufferOf(counted.count);
    }
    const dispatch = (grid: Grid, shifts: GridPart['shifts']): void => {
      bindings[EXTENTS] = new Table(extentsOf(program, buffers, shifts));
      pass.dispatch(shader, grid, bindings);
    };
    if (indirect) dispatch({ indirect: bufferOf(indirect) }, []);
    else {
      const parts = partsOfGrid(workgroups as Triple, program.workgroupSize, pass.traits.maxWorkgroupsPerDimension);
      for (const part of parts) dispatch({ exactly: part.workgroups }, part.shifts);
    }
  }

  const nodes = wholeNodes(
    written.map((resource) => (buffers.get(resource) as Bound).type),
    {
      name: program.name,
      inputs: [...inputs.values()],
      cost: KERNEL_COST,
      gpu,
      cpu: () => Promise.reject(needsGpu(program.name)),
    },
  );
  return new Map(written.map((resource, i) => [resource, nodes[i]]));
}

// The spaces keep these apart from any name in WGSL.
const EXTENTS = 'sizes of the bindings';

function lengthName({ name }: KernelResource): string {
  return `length of ${name}`;
}

/** Values are immutable, so a kernel writes to a copy. */
function prepareBuffer(
  pass: GpuPass,
  resource: KernelResource,
  start?: DeviceBuffer,
  output?: DeviceBuffer,
): DeviceBuffer {
  let buffer = output ?? start;
  if (!buffer || buffer.byteLength === 0) {
    // WebGPU cannot bind less than one item.
    buffer = new DeviceBuffer(resource.name, resource.kind === 'image' ? 0 : resource.layout.size);
    pass.clear(buffer);
  } else if (!start) pass.clear(buffer);
  else if (output) pass.copy(start, output, output.byteLength);
  return buffer;
}

function extentsOf({ code }: KernelProgram, buffers: Launch['buffers'], shifts: GridPart['shifts']): Uint32Array {
  const extents = new Uint32Array(4 * (code.declared.length + SHIFTED_IDS.length));
  for (const [i, shift] of shifts.entries()) extents.set(shift, 4 * (code.declared.length + i));
  for (const [{ slot }, { type, length = 0 }] of buffers) {
    extents.set(type.kind === 'image' ? [type.width, type.height, 4 * quadsIn(type.width)] : [length], 4 * slot);
  }
  return extents;
}

/** A program has a shader for each way of binding it, and there are few. */
const variants = new WeakMap<KernelProgram, Map<string, Shader>>();

function shaderFor(program: KernelProgram, { buffers }: Launch): Shader {
  let key = '';
  for (const { type, counted } of buffers.values())
    key += `${type.kind === 'image' && type.format}${counted?.numbersPerItem}`;
  const known = variants.get(program) ?? new Map<string, Shader>();
  const shader = known.get(key) ?? newShader(program, buffers);
  variants.set(program, known.set(key, shader));
  return shader;
}

function newShader(program: KernelProgram, buffers: Launch['buffers']): Shader {
  const { name: label, entryPoint, workgroupSize, resources, traits } = program;
  const slots = slotsOf(program.code);
  const bindings = resources.flatMap((resource): ShaderBinding[] => {
    const { name, slot, kind, writes } = resource;
    const type = kind === 'uniform' ? kind : writes ? 'storage' : 'read-only-storage';
    const own: ShaderBinding = { name, binding: slot, type, exact: true };
    if (!buffers.get(resource)?.counted) return [own];
    return [own, { name: lengthName(resource), binding: slots.lengthOf(resource), type: 'read-only-storage' }];
  });
  const uniforms = bindings.filter(({ type }) => type === 'uniform');
  const stored = bindings.filter(({ type }) => type !== 'uniform');
  checkCount(label, stored, 'storage buffers and images', traits.maxStorageBuffers);
  checkCount(label, uniforms, 'uniforms', MOST_UNIFORMS);
  bindings.push({ name: EXTENTS, binding: slots.extents, type: 'uniform' });
  const code = completeKernel(program.code, (resource) => {
    const { type, counted } = buffers.get(resource) ?? {};
    return {
      format: type?.kind === 'image' ? (type.format as PixelFormat) : undefined,
      numbersPerItem: counted?.numbersPerItem,
    };
  });
  const linked = { entryPoint, bindings, code: () => code };
  return { label, key: `${entryPoint} ${code}`, id: newId(), workgroupSize, linked: () => linked };
}

/** WebGPU's default limit, less the one that Kiln adds. */
const MOST_UNIFORMS = 11;

function checkCount(owner: string, bindings: readonly ShaderBinding[], what: string, limit: number): void {
  if (bindings.length <= limit) return;
  const names = bindings.map(({ name }) => name).join(', ');
  throw new KilnError(
    'too-large',
    `${owner} binds ${bindings.length} ${what} (${names}), and the limit is ${limit}; gather some in a struct`,
  );
}
