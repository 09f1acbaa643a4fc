import type { StructLayout } from './layout.js';
import type { Constants, WgslModule } from './module.js';
import type { UserModule } from './user-source.js';

export type Triple = readonly [number, number, number];
export type WorkgroupShape = readonly [x: number, y: number];

/**
 * What a kernel says of a shader. It is cheap to make, since each variant is linked only once. Constants are for
 * structure, such as a radius bucket; values belong in uniforms. The layouts of the images that are bound are added.
 */
export interface ShaderSpec {
  readonly label: string;
  /** The kernel's file, and any modules that give what it expects. One of them has the entry point, `main`. */
  readonly modules: readonly WgslModule[];
  /** It becomes `WORKGROUP_X` and `WORKGROUP_Y`; by default one thread. */
  readonly workgroup?: WorkgroupShape;
  readonly constants?: Constants;
  /** The parts of it that users wrote, which are checked alone before it is compiled. */
  readonly userModules?: readonly UserModule[];
  /** @internal Makes it a render shader for textures of this format: `main` is the fragment stage, after `corner`. */
  readonly drawsTo?: GPUTextureFormat;
}

export interface ShaderBinding {
  readonly name: string;
  readonly binding: number;
  readonly type: 'uniform' | 'storage' | 'read-only-storage' | 'texture';
  /** Bound at its own length, and not rounded up to whole vectors, so that `arrayLength` is true. */
  readonly exact?: boolean;
}

/** One variant of a shader. Recording commands takes no more than this, so its text is put together only to compile it. */
export interface Shader extends Omit<ShaderSpec, 'modules' | 'workgroup' | 'constants'> {
  /** The same for shaders that can share a pipeline. */
  readonly key: string;
  /** Shorter than the key, for comparing recordings. No two keys have the same. */
  readonly id: number;
  readonly workgroupSize: Triple;
  /** In a page, `linked` has to wait for this download. It gives nothing where there is none to make. */
  load?(): Promise<unknown> | undefined;
  linked(): LinkedShader;
}

/** A complete shader, and what the host must know to bind it. */
export interface LinkedShader {
  readonly entryPoint: string;
  /** All are in group 0. */
  readonly bindings: readonly ShaderBinding[];
  /** The layout of the binding named `uniforms`, into which the linker gathers every uniform. */
  readonly uniforms?: StructLayout;
  code(unrolls: boolean): string;
}

export const UNIFORMS = 'uniforms';
