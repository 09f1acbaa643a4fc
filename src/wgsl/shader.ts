import { hasDeferred, withDeferred } from './deferred.js';
import { rename, withoutComments } from './names.js';
import { constantValue, structLayout, type UniformLayout } from './uniforms.js';
import type { UserModule } from './user-source.js';

export type Triple = readonly [number, number, number];

export interface ShaderBinding {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly type: 'uniform' | 'storage' | 'read-only-storage' | 'texture';
  /** Bound at its own length, and not rounded up to whole vectors, so that `arrayLength` is true. */
  readonly exact?: boolean;
}

/** A complete shader, and what the host must know to dispatch it. */
export interface Shader {
  readonly label: string;
  readonly code: string;
  readonly entryPoint: string;
  readonly workgroupSize: Triple;
  readonly bindings: readonly ShaderBinding[];
  /** The layout of the binding named `uniforms`, into which the linker gathers every uniform. */
  readonly uniforms?: UniformLayout;
  /** @internal Makes it a render shader for textures of this format: the entry point is the fragment stage, after `corner`. */
  readonly drawsTo?: GPUTextureFormat;
  /** The parts of it that users wrote, which are checked alone before it is compiled. */
  readonly userModules?: readonly UserModule[];
  /** Gives the code to compile, where `code` lacks functions that have yet to be downloaded. */
  readonly complete?: () => Promise<string>;
}

export const UNIFORMS = 'uniforms';

/** Users' code makes a new variant with every edit. Past this many all are dropped, and linked again as needed. */
const MOST_VARIANTS = 256;

/**
 * Joins pieces of WGSL into a shader with the entry point `main`. The pieces declare their buffers with no `@group` or
 * `@binding`, and the host binds them by name. Their uniforms become members of one struct, so a dispatch takes one
 * slice of the ring however many pieces it has.
 */
export function link(label: string, pieces: readonly string[]): Shader {
  const { code, bindings } = numberBindings(gatherUniforms(hoistDirectives(pieces.join('\n'))));
  const bare = withoutComments(code);
  const [x, y = 1, z = 1] = (/@workgroup_size\(([^)]*)\)/.exec(bare)?.[1] ?? '1')
    .split(',')
    .map((size) => constantValue(size.trim(), bare));
  const uniforms = bindings.some(({ name }) => name === UNIFORMS) ? structLayout('Uniforms', bare) : undefined;
  const complete = hasDeferred(code)
    ? async () => link(label, [await withDeferred(pieces.join('\n'))]).code
    : undefined;
  return { label, code, entryPoint: 'main', workgroupSize: [x, y, z], bindings, uniforms, complete };
}

/** A family of shaders, each linked once. A variant says what is structure; values belong in uniforms. */
export function defineShader<Variant = void>(
  label: string,
  pieces: (variant: Variant) => readonly string[],
): (variant: Variant) => Shader {
  let root: Branch = {};
  let count = 0;
  return (variant) => {
    if (count === MOST_VARIANTS) [root, count] = [{}, 0];
    const leaf = follow(root, variant);
    if (!leaf.shader) count++;
    leaf.shader ??= link(label, pieces(variant));
    return leaf.shader;
  };
}

/** Variants are looked up a member at a time. Some hold whole files of WGSL, too long to copy into a key every frame. */
interface Branch {
  next?: Map<unknown, Branch>;
  shader?: Shader;
}

const END_OF_OBJECT = Symbol('end');

function follow(start: Branch, value: unknown): Branch {
  if (typeof value === 'object' && value !== null) {
    let branch = start;
    for (const key in value) branch = follow(follow(branch, key), value[key as keyof object]);
    return follow(branch, END_OF_OBJECT);
  }
  start.next ??= new Map();
  if (!start.next.has(value)) start.next.set(value, {});
  return start.next.get(value) as Branch;
}

/** WGSL that declares each entry as a constant. */
export function constants(values: Readonly<Record<string, number | boolean>>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name} = ${value};`)
    .join('\n');
}

function hoistDirectives(code: string): string {
  const directive = /^(?:enable|requires|diagnostic)\b.*;$/gm;
  return [...new Set(code.match(directive)), code.replace(directive, '')].join('\n');
}

function gatherUniforms(code: string): string {
  const declaration = /^var<uniform> (\w+): (\w+);/gm;
  const found = Array.from(code.matchAll(declaration), ([, name, type]) => ({ name, type }));
  if (found.length === 0) return code;
  return [
    rename(code.replace(declaration, ''), new Map(found.map(({ name }) => [name, `${UNIFORMS}.${name}`]))),
    `struct Uniforms { ${found.map(({ name, type }) => `@align(16) ${name}: ${type}`).join(', ')} }`,
    `var<uniform> ${UNIFORMS}: Uniforms;`,
  ].join('\n');
}

const BINDING_TYPES: Readonly<Record<string, ShaderBinding['type']>> = {
  '<uniform>': 'uniform',
  '<storage, read>': 'read-only-storage',
  '<storage, read_write>': 'storage',
  '': 'texture',
};

function numberBindings(unnumbered: string): { code: string; bindings: ShaderBinding[] } {
  const bindings: ShaderBinding[] = [];
  const declaration = /^var(<uniform>|<storage, \w+>|(?= \w+: texture_2d)) (\w+)/gm;
  const code = unnumbered.replace(declaration, (text, space: string, name: string) => {
    bindings.push({ name, group: 0, binding: bindings.length, type: BINDING_TYPES[space] });
    return `@group(0) @binding(${bindings.length - 1}) ${text}`;
  });
  return { code, bindings };
}
