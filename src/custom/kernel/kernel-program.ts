import { KilnError, show } from '../../core/errors.js';
import { formatBytes, roundUp } from '../../core/memory.js';
import { suggest } from '../../core/suggest.js';
import type { GpuTraits } from '../../graph/gpu-pass.js';
import {
  type Attribute,
  attributeOf,
  type Declaration,
  declarationsUsedBy,
  isResource,
  type ParsedSource,
  parseSource,
} from '../../wgsl/declarations.js';
import type { Triple } from '../../wgsl/shader.js';
import { errorAt, type UserModule, type UserSource } from '../../wgsl/user-source.js';
import { confirmSizes } from './confirm-sizes.js';
import { type KernelCode, loadTemplates, rewriteKernel } from './kernel-shader.js';
import { reflectCount, reflectLayout } from './reflection.js';
import { type KernelResource, numbered, portableFormat, readResource } from './resources.js';

/** A full kernel that the device's compiler has accepted, and that keeps to its limits. */
export interface KernelProgram {
  readonly name: string;
  readonly entryPoint: string;
  readonly workgroupSize: Triple;
  /** What the caller binds. */
  readonly resources: readonly KernelResource[];
  readonly code: KernelCode;
  readonly traits: GpuTraits;
}

export const AXES = ['x', 'y', 'z'] as const;
/** WebGPU's default limit. */
const LARGEST_UNIFORM = 2 ** 16;

export async function readKernelProgram(
  written: UserSource,
  entryPoint: string | undefined,
  validate: (module: UserModule) => Promise<GpuTraits>,
): Promise<KernelProgram> {
  const source = parseSource(written);
  const variables = source.declarations.filter(isResource);
  const edits = variables.flatMap((variable, slot) => [...numbered(variable, slot), ...portableFormat(variable)]);
  // The compiler goes first: it explains mistakes best, and what follows can count on valid WGSL.
  const traits = await validate({ ...source, edits });

  const entries = source.declarations.filter((declaration) => attributeOf(declaration, 'compute'));
  const entry = chooseEntry(source, entries, entryPoint);
  const used = declarationsUsedBy(source, entry.tokens);
  const declared = variables.map((variable, slot) => readResource(source, variable, slot));
  const resources = entries.length === 1 ? declared : declared.filter(({ declaration }) => used.includes(declaration));
  checkDeclarations(source, used, resources, traits);
  await confirmSizes(source, entry, resources, validate);
  await loadTemplates();
  const workgroupSize = readWorkgroupSize(source, entry, traits);
  return {
    name: source.name,
    entryPoint: entry.name,
    workgroupSize,
    resources,
    code: rewriteKernel(source, entry, declared),
    traits,
  };
}

function chooseEntry(source: ParsedSource, entries: readonly Declaration[], wanted: string | undefined): Declaration {
  if (entries.length === 0) throw errorAt(source, 0, 'a kernel needs an entry point: a function marked @compute');
  const names = entries.map(({ name }) => name);
  const entry = wanted === undefined && entries.length === 1 ? entries[0] : entries.find(({ name }) => name === wanted);
  if (entry) return entry;
  const problem = wanted === undefined ? 'the entryPoint option is missing' : `no entry point is named ${show(wanted)}`;
  throw new KilnError('invalid-parameter', `${source.name}: ${problem}; ${suggest(wanted ?? '', names)}`);
}

function readWorkgroupSize(source: ParsedSource, entry: Declaration, traits: GpuTraits): Triple {
  const { args, start } = attributeOf(entry, 'workgroup_size') as Attribute;
  const [x, y = 1, z = 1] = args.map((size) => reflectCount(source, size));
  const refuse = (limit: string): KilnError =>
    errorAt(source, start, `the workgroup is ${x}×${y}×${z} threads, and this GPU allows ${limit}`, 'too-large');
  for (const [axis, size] of [x, y, z].entries()) {
    if (size > traits.maxWorkgroupSize[axis]) throw refuse(`${traits.maxWorkgroupSize[axis]} in ${AXES[axis]}`);
  }
  if (x * y * z > traits.maxWorkgroupInvocations) throw refuse(`${traits.maxWorkgroupInvocations} in all`);
  return [x, y, z];
}

/** Finds what is valid WGSL, but would fail with no place to show once a pipeline is made of it. */
function checkDeclarations(
  source: ParsedSource,
  used: readonly Declaration[],
  resources: readonly KernelResource[],
  { maxWorkgroupBytes }: GpuTraits,
): void {
  let shared = 0;
  for (const { keyword, name, template, type, value, start } of used) {
    if (keyword === 'override' && value.length === 0)
      throw errorAt(source, start, `the override ${name} needs a value`);
    if (template[0]?.text === 'workgroup') shared += roundUp(reflectLayout(source, type).size, 16);
    if (shared <= maxWorkgroupBytes) continue;
    const sizes = `${shared} bytes, and this GPU allows ${maxWorkgroupBytes}`;
    throw errorAt(source, start, `${name} brings the workgroup's memory to ${sizes}`, 'too-large');
  }
  for (const resource of resources) {
    if (resource.kind !== 'uniform' || resource.layout.size <= LARGEST_UNIFORM) continue;
    const message = `the uniform ${resource.name} is over ${formatBytes(LARGEST_UNIFORM)}; declare it var<storage>`;
    throw errorAt(source, resource.declaration.start, message, 'too-large');
  }
}
