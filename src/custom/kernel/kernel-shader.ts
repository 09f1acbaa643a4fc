// A full kernel runs as it was written, but for three things. Images are buffers, so the calls on a texture become
// calls of functions over one. arrayLength() cannot see an empty array, or a length that only the device knows. And the
// ids are those of the whole grid, which may run in parts.

import type { PixelFormat } from '../../core/pixels.js';
import {
  compact,
  type Declaration,
  isDeclaredAt,
  type ParsedSource,
  readList,
  replaced,
  spanOf,
  unusedPrefix,
} from '../../wgsl/declarations.js';
import { openArrayOf } from '../../wgsl/layout.js';
import { loadAll } from '../../wgsl/module.js';
import type { Token } from '../../wgsl/tokens.js';
import { endOf } from '../../wgsl/tokens.js';
import { applyEdits, type Edit, errorAt } from '../../wgsl/user-source.js';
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

/** The type of each argument after the texture. A level of 0 is added where it is left out. */
const IMAGE_CALLS = new Map([
  ['textureDimensions', ['i32']],
  ['textureLoad', ['vec2i', 'i32']],
  ['textureStore', ['vec2i', 'vec4f']],
]);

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
  const functions = source.declarations.filter(({ keyword }) => keyword === 'fn');
  const edits = declared.flatMap((resource) => {
    const { kind, declaration, slot } = resource;
    const rewriteUse = kind === 'image' ? rewriteImageCall : rewriteLengthCall;
    const uses = functions.flatMap(({ tokens }) => {
      const places = [...tokens.keys()].filter((i) => tokens[i].text === resource.name && tokens[i - 1].text !== '.');
      const mayBeHidden = places.some((i) => isDeclaredAt(tokens, i));
      return places.flatMap((at) =>
        rewriteUse({ source, resource, stem: `${prefix}${slot}`, tokens, at, mayBeHidden }),
      );
    });
    return [...(kind === 'image' ? [replaced(declaration, '')] : numbered(declaration, slot)), ...uses];
  });
  const shifts = shiftIds(source, entry, prefix, (index) => `${prefix}extents[${declared.length + index}].xyz`);
  return { wgsl: applyEdits(source.code, [...shifts, ...edits]), prefix, declared };
}

/** A resource's name, at `tokens[at]` in a function. */
interface Use {
  readonly source: ParsedSource;
  readonly resource: KernelResource;
  /** The start of the names that are generated for the resource. */
  readonly stem: string;
  readonly tokens: readonly Token[];
  readonly at: number;
  /** The function declares something of the same name. */
  readonly mayBeHidden: boolean;
}

function rewriteImageCall({ source, resource, stem, tokens, at, mayBeHidden }: Use): Edit[] {
  const callee = tokens[at - 2];
  const types = tokens[at - 1].text === '(' ? IMAGE_CALLS.get(callee.text) : undefined;
  if (!types) {
    if (mayBeHidden) return [];
    const calls = [...IMAGE_CALLS.keys()].join(', ');
    throw errorAt(source, tokens[at].index, `the image ${resource.name} can be given only to ${calls}`);
  }
  const { args, last } = readList(source, tokens, at - 1);
  const spans = args.slice(1).map(spanOf);
  // Only the gaps between the arguments are replaced, since the arguments may hold such calls too.
  const starts = [callee.index, ...spans.map(({ end }) => end)];
  const ends = [...spans.map(({ start }) => start), endOf(tokens[last])];
  return starts.map((start, i) => {
    const before = i === 0 ? `${stem}_${callee.text}(` : '), ';
    const after = i < spans.length ? `${types[i]}(` : `${i < types.length ? '0' : ''})`;
    return { start, end: ends[i], text: before + after };
  });
}

function rewriteLengthCall({ source, resource, stem, tokens, at, mayBeHidden }: Use): Edit[] {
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
