import { BORDERS } from '../../core/abi.js';
import type { Border } from '../../core/border.js';
import {
  attributeOf,
  codeOf,
  compact,
  type Declaration,
  DIRECTIVES,
  declarationOf,
  inserted,
  type ParsedSource,
  parseSource,
  replaced,
  spanOf,
  unusedPrefix,
} from '../../wgsl/declarations.js';
import type { WgslModule } from '../../wgsl/module.js';
import { textModule } from '../../wgsl/module.js';
import { renamings } from '../../wgsl/names.js';
import { numberOf, tokenize } from '../../wgsl/tokens.js';
import { applyEdits, type Edit, errorAt, type UserModule, type UserSource } from '../../wgsl/user-source.js';
import { type PixelParameter, readParameter } from './pixel-parameters.js';

/** A pixel function, read from its text. */
export interface PixelProgram {
  readonly module: UserModule;
  readonly parameters: readonly PixelParameter[];
  /** Absent unless it samples its neighbours. The radius is a number, or the name of a parameter. */
  readonly neighborhood?: { readonly radius: number | string; readonly border: Border };
  /** Declares `apply`, as a pointwise step does, with the uniforms `kiln_size` and `kiln_0`, `kiln_1` and so on. */
  readonly wgsl: WgslModule;
}

export const LARGEST_RADIUS = 1024;
const SIGNATURE = 'fn pixel(color: vec4f, position: vec2i) -> vec4f';
const COMPACT_SIGNATURE = /^fnpixel\([^:]+:vec4f,[^:]+:vec2i,?\)->vec4f\{/;
/** The names that the linker replaces wherever they stand, a local variable's included, and those that it makes. */
const LINKER_NAME = /^(grid(Fold|Origin)$|sourceView$|resultView$|step\d+_|kiln_|user_)/;

export function readPixelProgram(written: UserSource): PixelProgram {
  const source = parseSource(written);
  for (const declaration of source.declarations) checkAllowed(source, declaration);
  const pixel = findPixel(source);
  const uniforms = source.declarations.filter(({ template }) => template[0]?.text === 'uniform');
  const parameters = uniforms.map((declaration) => readParameter(source, declaration));
  const neighborhood = readNeighborhood(source, pixel, parameters);
  // A parameter becomes a private variable that `apply` fills, so a local of the same name hides it as WGSL says.
  const edits = [
    ...uniforms.flatMap(({ template, attributes }) => [
      replaced(spanOf(template), 'private'),
      ...attributes.filter(({ name }) => /^(range|group|binding)$/.test(name)).map((it) => replaced(it, '')),
    ]),
    ...pixel.attributes.filter(({ name }) => /^(radius|border)$/.test(name)).map((it) => replaced(it, '')),
  ];
  const supplied = [
    ...(declarationOf(source, 'imageSize') ? [] : ['imageSize']),
    ...(neighborhood && !declarationOf(source, 'neighbor') ? ['neighbor'] : []),
  ];
  const module = { ...source, edits: [...edits, inserted(source.text.length, standIns(source, supplied))] };
  return { module, parameters, neighborhood, wgsl: textModule(stepWgsl(source, edits, parameters, supplied)) };
}

function checkAllowed(source: ParsedSource, declaration: Declaration): void {
  const { keyword, template, attributes, start } = declaration;
  const isShared = keyword === 'var' && !/^(uniform|private)$/.test(template[0]?.text);
  if (isShared || attributes.some(({ name }) => /^(compute|vertex|fragment|workgroup_size)$/.test(name))) {
    const advice = 'those belong in a full kernel, which kiln.kernel() makes';
    throw errorAt(source, start, `a pixel function has no entry point, buffer, texture or shared memory; ${advice}`);
  }
  if (keyword === 'override') throw errorAt(source, start, 'declare a parameter with var<uniform>, not with override');
}

function findPixel(source: ParsedSource): Declaration {
  const pixel = source.declarations.find(({ keyword, name }) => keyword === 'fn' && name === 'pixel');
  if (pixel && COMPACT_SIGNATURE.test(compact(pixel.tokens))) return pixel;
  const nearest = pixel ?? source.declarations.findLast(({ keyword }) => keyword === 'fn');
  throw errorAt(source, nearest?.tokens[0].index ?? 0, `a pixel function must declare ${SIGNATURE}`);
}

function readNeighborhood(
  source: ParsedSource,
  pixel: Declaration,
  parameters: readonly PixelParameter[],
): PixelProgram['neighborhood'] {
  const [reach, edge] = [attributeOf(pixel, 'radius'), attributeOf(pixel, 'border')];
  if (!reach) {
    const call = declarationOf(source, 'neighbor') ? -1 : source.code.search(/(?<!\p{XID_Continue})neighbor\s*\(/u);
    if (call < 0 && !edge) return undefined;
    throw errorAt(source, edge?.start ?? call, 'to sample neighbours, say how far: put @radius(1) before fn pixel');
  }
  const text = reach.args.map(compact).join();
  const isParameter = parameters.some(({ name, type }) => name === text && /^[iu]32$/.test(type));
  const radius = numberOf(text);
  if (!isParameter && !(Number.isInteger(radius) && radius >= 0 && radius <= LARGEST_RADIUS)) {
    const expected = `a whole number from 0 to ${LARGEST_RADIUS}, or the name of an i32 or u32 parameter`;
    throw errorAt(source, reach.start, `@radius takes ${expected}`);
  }
  const border = edge ? BORDERS.find((name) => name === edge.args.map(compact).join()) : 'clamp';
  if (!border) throw errorAt(source, edge?.start ?? 0, `@border takes one of ${BORDERS.join(', ')}`);
  return { radius: isParameter ? text : radius, border };
}

/** Completes the user's text for the compiler's check. As in a real pass, only some threads of a workgroup call it. */
function standIns(source: ParsedSource, supplied: readonly string[]): string {
  return [
    '',
    supplied.includes('imageSize') ? 'var<private> imageSize: vec2i;' : '',
    supplied.includes('neighbor') ? 'fn neighbor(dx: i32, dy: i32) -> vec4f { return vec4f(); }' : '',
    `@compute @workgroup_size(2) fn ${unusedPrefix(source)}main(@builtin(local_invocation_index) thread: u32) {`,
    '  if (thread == 0) { _ = pixel(vec4f(), vec2i()); }',
    '}',
  ].join('\n');
}

function stepWgsl(
  source: ParsedSource,
  edits: readonly Edit[],
  parameters: readonly PixelParameter[],
  supplied: readonly string[],
): string {
  const { code, declarations } = source;
  const clashing = source.tokens.flatMap(({ text }) => (LINKER_NAME.test(text) ? [text] : []));
  const names = [...declarations.map(({ name }) => name), ...clashing, ...supplied];
  const replacements = new Map(names.map((name) => [name, `user_${name}`]));
  const prefixed = (wgsl: string): string => applyEdits(wgsl, renamings(tokenize(wgsl), replacements));
  const directives = declarations.filter(({ keyword }) => DIRECTIVES.includes(keyword));
  // A thread makes four pixels, and none may see what the one before left in a private variable.
  const resets = declarations
    .filter(({ template }) => template[0]?.text === 'private')
    .map(({ name, type, value }) => `${name} = ${value.length > 0 ? codeOf(source, value) : `${compact(type)}()`};`);
  return [
    ...directives.map(({ tokens }) => tokens.map(({ text }) => text).join(' ')),
    prefixed(applyEdits(code, [...edits, ...directives.map((directive) => replaced(directive, ''))])),
    'var<uniform> kiln_size: vec2i;',
    ...parameters.map(({ type }, i) => `var<uniform> kiln_${i}: ${type === 'bool' ? 'u32' : type};`),
    supplied.includes('imageSize') ? 'var<private> user_imageSize: vec2i;' : '',
    supplied.includes('neighbor') ? 'fn user_neighbor(dx: i32, dy: i32) -> vec4f { return neighborAt(dx, dy); }' : '',
    'fn apply(color: vec4f, position: vec2i) -> vec4f {',
    supplied.includes('imageSize') ? '  user_imageSize = kiln_size;' : '',
    ...parameters.map(({ name, type }, i) => `  user_${name} = ${type}(kiln_${i});`),
    ...resets.map((reset) => `  ${prefixed(reset)}`),
    '  return user_pixel(color, position);',
    '}',
  ].join('\n');
}
