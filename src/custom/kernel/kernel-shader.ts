// A full kernel runs as it was written, but for three things. Images are buffers, so the calls on a texture become
// calls of functions over one. arrayLength() cannot see an empty array, or a length that only the device knows. And the
// ids are those of the whole grid, which may run in parts.

import type { PixelFormat } from '../../core/pixels.js';
import {
  compact,
  type Declaration,
  type ParsedSource,
  readList,
  replaced,
  spanOf,
  unusedPrefix,
} from '../../wgsl/declarations.js';
import { openArrayOf } from '../../wgsl/layout.js';
import { loadAll } from '../../wgsl/module.js';
import { applyEdits, type Edit } from '../../wgsl/user-source.js';
import { type ImageCalls, READING_CALLS, rewriteImageCall, type Use, usesOf } from '../image-calls.js';
import imageTemplate from './bound-image.wgsl';
import storeTemplate from './bound-image-store.wgsl';
import { SHIFTED_IDS, shiftIds } from './grid-parts.js';
import { type ImageResource, type KernelResource, numbered } from './resources.js';

/** The user's code once it is rewritten. It lacks the declarations that depend on what is bound. */
export interface KernelCode {
  readonly wgsl: string;
  readonly prefix: string;
  readonly declared: readonly KernelResource[];
}

/** What a shader is specialised on, for one resource. */
export interface Specialisation {
  readonly format?: PixelFormat;
  /** The length is in a buffer of its own, and counts numbers, of which so many make an item. */
  readonly numbersPerItem?: number;
}

const IMAGE_CALLS: ImageCalls = new Map([...READING_CALLS, ['textureStore', ['vec2i', 'vec4f']]]);

const STORAGE: Readonly<Record<PixelFormat, Record<string, string>>> = {
  u8: { STORED: 'u32', UNPACKED: 'unpack4x8unorm(stored)', PACKED: 'pack4x8unorm(color)' },
  u16: {
    STORED: 'vec2u',
    UNPACKED: 'vec4f(unpack2x16unorm(stored.x), unpack2x16unorm(stored.y))',
    PACKED: 'vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba))',
  },
  f32: { STORED: 'vec4f', UNPACKED: 'stored', PACKED: 'color' },
};

export function rewriteKernel(
  source: ParsedSource,
  entry: Declaration,
  declared: readonly KernelResource[],
): KernelCode {
  const prefix = unusedPrefix(source);
  const edits = declared.flatMap((resource) => {
    const { kind, declaration, slot, name } = resource;
    const stem = `${prefix}${slot}`;
    const uses = usesOf(source, name);
    return kind === 'image'
      ? [replaced(declaration, ''), ...uses.flatMap((use) => rewriteImageCall(use, IMAGE_CALLS, stem))]
      : [...numbered(declaration, slot), ...uses.flatMap((use) => rewriteLengthCall(use, resource, stem))];
  });
  const shifts = shiftIds(source, entry, prefix, (index) => `${prefix}extents[${declared.length + index}].xyz`);
  return { wgsl: applyEdits(source.code, [...shifts, ...edits]), prefix, declared };
}

function rewriteLengthCall({ source, tokens, at, mayBeHidden }: Use, resource: KernelResource, stem: string): Edit[] {
  if (mayBeHidden || compact(tokens.slice(at - 3, at)) !== 'arrayLength(&' || !hasLength(resource)) return [];
  const { last } = readList(source, tokens, at - 2);
  return [replaced(spanOf(tokens.slice(at - 3, last + 1)), `${stem}_length()`)];
}

function hasLength(resource: KernelResource): boolean {
  return resource.kind !== 'image' && openArrayOf(resource.layout) !== undefined;
}

/**
 * The binding after those that the user declared is a uniform with a `vec4u` for each: an array's length, or an
 * image's width, height and pitch. It ends in the shifts of the ids. Then comes a place for each one's length buffer.
 */
export function slotsOf({ declared }: KernelCode): { extents: number; lengthOf(resource: KernelResource): number } {
  return { extents: declared.length, lengthOf: ({ slot }) => declared.length + 1 + slot };
}

/** A page downloads the templates before its first kernel. */
export function loadTemplates(): Promise<unknown> | undefined {
  return loadAll([imageTemplate, storeTemplate]);
}

export function completeKernel(
  code: KernelCode,
  specialisationOf: (resource: KernelResource) => Specialisation,
): string {
  const { wgsl, prefix, declared } = code;
  const slots = slotsOf(code);
  const helpers = declared.map((resource) => {
    const { format = 'u8', numbersPerItem } = specialisationOf(resource);
    const [stem, extent] = [`${prefix}${resource.slot}`, `${prefix}extents[${resource.slot}]`];
    if (resource.kind === 'image') return imageWgsl(resource, format, stem, extent);
    if (!hasLength(resource)) return '';
    if (!numbersPerItem) return `fn ${stem}_length() -> u32 { return ${extent}.x; }`;
    return `@group(0) @binding(${slots.lengthOf(resource)}) var<storage> ${stem}_count: u32;
fn ${stem}_length() -> u32 { return ${stem}_count / ${numbersPerItem}; }`;
  });
  const extents = `@group(0) @binding(${slots.extents}) var<uniform> ${prefix}extents: array<vec4u, ${declared.length + SHIFTED_IDS.length}>;`;
  return [wgsl, extents, ...helpers].join('\n');
}

function imageWgsl({ slot, writes }: ImageResource, format: PixelFormat, stem: string, extent: string): string {
  const words = { ...STORAGE[format], IMAGE: stem, EXTENT: extent, SLOT: slot, ACCESS: writes ? 'read_write' : 'read' };
  const template = writes ? imageTemplate.code() + storeTemplate.code() : imageTemplate.code();
  return template.replace(/\b[A-Z]{4,}/g, (word) => String(words[word as keyof typeof words]));
}
