// Reads a pixel function's text. A few edits make plain WGSL of it, with stand-ins for what Kiln supplies, which either
// backend checks. pixel-shader.ts then gives those their bodies for the GPU, and pixel-compiler.ts for the CPU.
import type { Border } from '../../core/border.js';
import {
  attributeOf,
  compact,
  type Declaration,
  declarationOf,
  inserted,
  type ParsedSource,
  parseSource,
  replaced,
  spanOf,
  unusedPrefix,
} from '../../wgsl/declarations.js';
import { endOf, numberOf } from '../../wgsl/tokens.js';
import { type Edit, errorAt, type UserModule, type UserSource } from '../../wgsl/user-source.js';
import { usesOf } from '../image-calls.js';
import { costOf } from './pixel-cost.js';
import { type ImageParameter, readBorder, readImage } from './pixel-images.js';
import { countOf, type PixelParameter, readParameter } from './pixel-parameters.js';

export interface PixelProgram {
  readonly source: ParsedSource;
  /** All but the stand-ins, and the numbers of the lists' bindings. */
  readonly edits: readonly Edit[];
  /** With the stand-ins. */
  readonly module: UserModule;
  readonly parameters: readonly PixelParameter[];
  readonly images: readonly ImageParameter[];
  /** Those of `imageSize`, `neighbor` and `sample` that it may use, and does not declare itself. */
  readonly supplied: readonly string[];
  /** How far it reads its own image: a number, or the name of a parameter. */
  readonly radius?: number | string;
  readonly border: Border;
  readonly cost: number;
}

export const LARGEST_RADIUS = 1024;
/** The default limit of 8 storage buffers, less the source and the result. */
const MOST_BUFFERS = 6;
/** What a loop is taken to run for, unless a radius suggests otherwise. */
const USUAL_ROUNDS = 16;
const SIGNATURE = 'fn pixel(color: vec4f, position: vec2i) -> vec4f';
const COMPACT_SIGNATURE = /^fnpixel\([^:]+:vec4f,[^:]+:vec2i,?\)->vec4f\{/;

const STAND_INS: Readonly<Record<string, string>> = {
  imageSize: 'var<private> imageSize: vec2i;',
  neighbor: 'fn neighbor(dx: i32, dy: i32) -> vec4f { return vec4f(); }',
  sample: 'fn sample(at: vec2f) -> vec4f { return vec4f(); }',
};

export function readPixelProgram(written: UserSource): PixelProgram {
  const source = parseSource(written);
  for (const declaration of source.declarations) checkAllowed(source, declaration);
  const pixel = findPixel(source);
  const variables = source.declarations.filter(({ keyword }) => keyword === 'var');
  const uniforms = variables.filter(({ template }) => template[0]?.text === 'uniform');
  const textures = variables.filter(({ template }) => template.length === 0);
  const parameters = uniforms.map((declaration) => readParameter(source, declaration));
  const lists = uniforms.filter((_, i) => parameters[i].listOf);
  const images = textures.map((it, i) => readImage(source, it, pixel, `${unusedPrefix(source)}image${i}`));
  const radius = readRadius(source, pixel, parameters);
  const supplied = suppliedTo(source, pixel, images);
  const buffers = [...lists, ...textures, ...(supplied.includes('sample') && radius === undefined ? [pixel] : [])];
  if (buffers.length > MOST_BUFFERS) {
    throw errorAt(
      source,
      buffers[MOST_BUFFERS].start,
      `a pixel function can read at most ${MOST_BUFFERS} images and lists`,
    );
  }
  const edits = [
    ...uniforms.flatMap((it) => editsOfUniform(it, lists.includes(it))),
    ...images.flatMap((image) => image.edits),
    ...pixel.attributes.filter(({ name }) => /^(radius|border)$/.test(name)).map((it) => replaced(it, '')),
  ];
  const bindings = lists.map(({ start }, i) => inserted(start, `@group(0) @binding(${i}) `));
  const standIns = [...supplied.map((name) => STAND_INS[name]), ...images.map(standInsFor)].join('\n');
  const module = { ...source, edits: [...edits, ...bindings, inserted(source.text.length, `\n${standIns}`)] };
  const cost = costOf(source, [pixel.tokens[1]], typeof radius === 'number' ? 2 * radius + 1 : USUAL_ROUNDS);
  return { source, edits, module, parameters, images, supplied, radius, border: readBorder(source, pixel), cost };
}

function checkAllowed(source: ParsedSource, declaration: Declaration): void {
  const { keyword, template, attributes, start } = declaration;
  const isShared = keyword === 'var' && !/^(uniform|private|)$/.test(template[0]?.text ?? '');
  if (isShared || attributes.some(({ name }) => /^(compute|vertex|fragment|workgroup_size)$/.test(name))) {
    const advice = 'those belong in a full kernel, which kiln.kernel() makes';
    throw errorAt(source, start, `a pixel function has no entry point, buffer or shared memory; ${advice}`);
  }
  if (keyword === 'override') throw errorAt(source, start, 'declare a parameter with var<uniform>, not with override');
}

function findPixel(source: ParsedSource): Declaration {
  const pixel = source.declarations.find(({ keyword, name }) => keyword === 'fn' && name === 'pixel');
  if (pixel && COMPACT_SIGNATURE.test(compact(pixel.tokens))) return pixel;
  const nearest = pixel ?? source.declarations.findLast(({ keyword }) => keyword === 'fn');
  throw errorAt(source, nearest?.tokens[0].index ?? 0, `a pixel function must declare ${SIGNATURE}`);
}

function readRadius(
  source: ParsedSource,
  pixel: Declaration,
  parameters: readonly PixelParameter[],
): PixelProgram['radius'] {
  const reach = attributeOf(pixel, 'radius');
  if (!reach) return undefined;
  const text = reach.args.map(compact).join();
  if (parameters.some(({ name, type, listOf }) => name === text && !listOf && /^[iu]32$/.test(type))) return text;
  const radius = declarationOf(source, text)?.keyword === 'const' ? countOf(source, reach.args[0]) : numberOf(text);
  if (Number.isInteger(radius) && radius >= 0 && radius <= LARGEST_RADIUS) return radius;
  const expected = `a whole number from 0 to ${LARGEST_RADIUS}, or the name of a const above 0 or of an i32 or u32 parameter`;
  throw errorAt(source, reach.start, `@radius takes ${expected}`);
}

function suppliedTo(source: ParsedSource, pixel: Declaration, images: readonly ImageParameter[]): string[] {
  const isRewritten = (index: number): boolean =>
    images.some(({ edits }) => edits.some(({ start }) => start === index));
  const callOf = (name: string): number | undefined =>
    usesOf(source, name)
      .flatMap(({ tokens, at }) => (tokens[at + 1].text === '(' ? tokens[at].index : []))
      .find((index) => !declarationOf(source, name) && !isRewritten(index));
  const [neighbor, sample] = [callOf('neighbor'), callOf('sample')];
  const stray = neighbor ?? (sample === undefined ? attributeOf(pixel, 'border')?.start : undefined);
  if (stray !== undefined && !attributeOf(pixel, 'radius')) {
    throw errorAt(source, stray, 'to sample neighbours, say how far: put @radius(1) before fn pixel');
  }
  const wanted = { imageSize: !declarationOf(source, 'imageSize'), neighbor, sample };
  return Object.entries(wanted).flatMap(([name, it]) => (it ? name : []));
}

/**
 * A parameter becomes a private variable that is filled beforehand, so a local of the same name hides it as WGSL says.
 * A list would be too slow to copy, and becomes a buffer.
 */
function editsOfUniform({ template, attributes, type, value }: Declaration, isList: boolean): Edit[] {
  const initializer = isList && value.length > 0 && { start: spanOf(type).end, end: endOf(value[value.length - 1]) };
  return [
    replaced(spanOf(template), isList ? 'storage, read' : 'private'),
    ...attributes.filter(({ name }) => /^(range|group|binding)$/.test(name)).map((it) => replaced(it, '')),
    ...(initializer ? [replaced(initializer, '')] : []),
  ];
}

function standInsFor({ stem }: ImageParameter): string {
  return [
    `fn ${stem}_textureDimensions(level: i32) -> vec2u { return vec2u(); }`,
    `fn ${stem}_textureLoad(at: vec2i, level: i32) -> vec4f { return vec4f(); }`,
    `fn ${stem}_sample(at: vec2f) -> vec4f { return vec4f(); }`,
  ].join('\n');
}
