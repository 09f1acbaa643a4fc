import { isPlainObject, KilnError, show } from '../../core/errors.js';
import { invalidParameter, parseOptions } from '../../core/parameters.js';
import { suggest } from '../../core/suggest.js';
import { type Bound, launchKernel } from '../../custom/kernel/kernel-pass.js';
import { type KernelProgram, readKernelProgram } from '../../custom/kernel/kernel-program.js';
import { needsGpu } from '../../custom/kernel/needs-gpu.js';
import { pack } from '../../custom/kernel/packing.js';
import type { KernelResource } from '../../custom/kernel/resources.js';
import { type BufferNode, type ImageNode, type Node, sourceNode } from '../../graph/nodes.js';
import { bufferOf } from '../../graph/types.js';
import type { Session } from '../../runtime/session.js';
import { type ElementType, KilnArray } from '../array/array.js';
import { arrayOf, KilnImage } from '../image/image.js';
import { bindImage, bindStorage, bindUniform } from './bindings.js';
import { KilnBuffer } from './buffer.js';
import { type DispatchSize, workgroupsOf } from './dispatch-size.js';
import { kindFor, parseResults, RESULTS, type ResultKinds } from './results.js';
import { checkWgsl, sourceName } from './source-options.js';

export interface KernelOptions {
  /** What errors and profiles call it: its file's name, say. */
  name?: string;
  /** Which `@compute` function to run, where there are several. */
  entryPoint?: string;
}

/** A new value for each binding that a kernel writes, by name. */
export type KernelResults = Record<string, KilnArray | KilnBuffer | KilnImage>;

/** A compute shader that is bound by name. It needs no disposal. */
export class KilnKernel<Results = KernelResults> {
  readonly name: string;
  /** Threads in x, y and z. */
  readonly workgroupSize: readonly [number, number, number];
  readonly #session: Session;
  readonly #program: KernelProgram;
  readonly #kinds: Partial<ResultKinds>;

  /** @internal */
  constructor(session: Session, program: KernelProgram, kinds: Partial<ResultKinds>) {
    this.#session = session;
    this.#program = program;
    this.#kinds = kinds;
    this.name = program.name;
    this.workgroupSize = [...program.workgroupSize];
  }

  /**
   * Gives lazy results, and changes nothing that it was given: the kernel writes to copies. `{ length }` stands for
   * an array of zeros, and `{ width, height }` for a transparent image.
   */
  dispatch(size: DispatchSize, bindings: Readonly<Record<string, unknown>>): Results {
    const { name: owner, resources } = this.#program;
    const workgroups = workgroupsOf(this.#program, size);
    if (!isPlainObject(bindings)) throw invalidParameter(owner, 'the bindings', 'an object', bindings);
    for (const name of Object.keys(bindings)) this.#find(name, resources, 'binding');
    const uniforms = new Map<KernelResource, Uint8Array>();
    const buffers = new Map<KernelResource, Bound>();
    const first = resources.map(({ name }) => bindings[name]).find((value) => value instanceof KilnImage);
    for (const resource of resources) {
      const value = Object.hasOwn(bindings, resource.name) ? bindings[resource.name] : undefined;
      if (value === undefined) throw missing(owner, resource);
      if (resource.kind === 'image')
        buffers.set(
          resource,
          bindImage(owner, resource, value, this.#session.settings.maxPixels, first?.colorSpace ?? 'srgb'),
        );
      else if (resource.kind === 'storage') buffers.set(resource, bindStorage(owner, resource, value));
      else uniforms.set(resource, bindUniform(owner, resource, value));
    }
    const written = launchKernel(this.#program, { workgroups, uniforms, buffers });
    const results: KernelResults = {};
    for (const [resource, node] of written) {
      results[resource.name] = this.#wrap(resource, node, buffers.get(resource) as Bound, bindings[resource.name]);
    }
    return results as Results;
  }

  /** Lays plain values out for the storage binding `name` once, so that many dispatches share one upload. */
  buffer<Value>(name: string, value: Value): KilnBuffer<Value> {
    const storage = this.#program.resources.flatMap((it) => (it.kind === 'storage' ? [it] : []));
    const resource = this.#find(name, storage, 'storage buffer');
    const { bytes, length } = pack(this.name, name, resource.layout, value);
    return new KilnBuffer(this.#session, sourceNode(bufferOf(bytes.length), bytes), resource.layout, length);
  }

  #find<Found extends KernelResource>(name: string, among: readonly Found[], what: string): Found {
    const found = among.find((resource) => resource.name === name);
    if (found) return found;
    const advice = suggest(
      String(name),
      among.map((resource) => resource.name),
    );
    throw new KilnError('invalid-parameter', `${this.name}: there is no ${what} named ${show(name)}; ${advice}`);
  }

  #wrap(resource: KernelResource, node: Node, { length, counted }: Bound, given: unknown): KernelResults[string] {
    if (resource.kind === 'image') return new KilnImage(this.#session, node as ImageNode);
    const kind = this.#kinds[resource.name] ?? kindFor(resource, given);
    if (kind !== 'buffer') {
      return arrayOf(this.#session, { type: kind as ElementType, elements: node as BufferNode, count: counted?.count });
    }
    if (!counted || !(given instanceof KilnArray))
      return new KilnBuffer(this.#session, node as BufferNode, resource.layout, length);
    const problem = `the result ${resource.name} is to be a buffer, which needs a length that the host knows`;
    throw new KilnError(
      'invalid-parameter',
      `${this.name}: ${problem}, got an array of up to ${given.capacity} numbers`,
    );
  }
}

function missing(owner: string, resource: KernelResource): KilnError {
  const type = resource.kind === 'image' ? 'an image' : resource.layout.name;
  const blank = resource.kind === 'image' ? '{ width, height }' : resource.layout.kind === 'list' && '{ length }';
  const advice = resource.writes ? `; give what it starts from${blank ? `, or ${blank} for zeros` : ''}` : '';
  return new KilnError('invalid-parameter', `${owner}: the binding ${resource.name} (${type}) is missing${advice}`);
}

/** @internal */
export async function createKernel<Results>(
  session: Session,
  wgsl: string,
  options: unknown,
): Promise<KilnKernel<Results>> {
  session.assertOpen('kernel');
  checkWgsl('kernel', wgsl);
  const schema = { name: sourceName.default('kernel'), entryPoint: sourceName.optional(), results: RESULTS };
  const { name, entryPoint, results } = parseOptions('kernel', schema, options);
  const validate = session.backend.validate?.bind(session.backend);
  if (!validate) throw needsGpu(name);
  const program = await readKernelProgram({ name, text: wgsl }, entryPoint, validate);
  if (program.resources.some(({ writes }) => writes))
    return new KilnKernel(session, program, parseResults(program, results));
  const advice = 'declare a var<storage, read_write> or a texture_storage_2d';
  throw new KilnError('shader-error', `${name} writes nothing, so it would have no result; ${advice}`);
}
