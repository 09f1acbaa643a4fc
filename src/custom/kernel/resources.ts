import type { PixelFormat } from '../../core/pixels.js';
import { compact, type Declaration, inserted, type ParsedSource, replaced, spanOf } from '../../wgsl/declarations.js';
import type { Layout } from '../../wgsl/layout.js';
import { type Edit, errorAt } from '../../wgsl/user-source.js';
import { reflectLayout } from './reflection.js';

interface ResourceBase {
  readonly name: string;
  readonly declaration: Declaration;
  /** Its binding number, which is Kiln's choice. */
  readonly slot: number;
  readonly writes: boolean;
}

export interface BufferResource extends ResourceBase {
  readonly kind: 'uniform' | 'storage';
  readonly layout: Layout;
}

export interface ImageResource extends ResourceBase {
  readonly kind: 'image';
  /** Absent for a `texture_2d`, which takes any. */
  readonly format?: PixelFormat;
}

/** A variable that the caller of a full kernel binds. */
export type KernelResource = BufferResource | ImageResource;

const FORMATS: Readonly<Record<string, PixelFormat>> = { rgba8unorm: 'u8', rgba16unorm: 'u16', rgba32float: 'f32' };
const STORAGE_TEXTURE = new RegExp(`^texture_storage_2d<(${Object.keys(FORMATS).join('|')}),(\\w+),?>$`);

/** Kiln binds by name, so it numbers the variable itself, whatever the user wrote. */
export function numbered({ attributes, tokens }: Declaration, slot: number): Edit[] {
  return [
    ...attributes.filter(({ name }) => name === 'group' || name === 'binding').map((it) => replaced(it, '')),
    inserted(tokens[0].index, `@group(0) @binding(${slot}) `),
  ];
}

/** For the compiler's check alone. Few devices have every texture format, but Kiln's images are buffers. */
export function portableFormat({ type }: Declaration): Edit[] {
  return STORAGE_TEXTURE.test(compact(type)) ? [replaced(spanOf([type[2]]), 'rgba32float')] : [];
}

export function readResource(source: ParsedSource, declaration: Declaration, slot: number): KernelResource {
  const { name, template, type } = declaration;
  const space = template[0]?.text;
  if (space === 'uniform' || space === 'storage') {
    const writes = template[2]?.text === 'read_write';
    return { kind: space, name, declaration, slot, writes, layout: reflectLayout(source, type) };
  }
  const [, format, access = 'read'] = STORAGE_TEXTURE.exec(compact(type)) ?? [];
  if (format || compact(type) === 'texture_2d<f32>') {
    return { kind: 'image', name, declaration, slot, writes: access !== 'read', format: FORMATS[format] };
  }
  const images = `texture_2d<f32>, or a texture_storage_2d of ${Object.keys(FORMATS).join(', ')}`;
  throw errorAt(source, type[0].index, `Kiln cannot bind ${name}, a ${compact(type)}. An image is a ${images}`);
}
