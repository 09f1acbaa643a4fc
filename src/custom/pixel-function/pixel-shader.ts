// A pixel function for the GPU: its text under names of its own, with the bodies of what Kiln supplies, and `apply`.
import inputWgsl from '../../kernel-kit/image/input.wgsl';
import { codeOf, compact, DIRECTIVES, inserted, replaced, unusedPrefix } from '../../wgsl/declarations.js';
import { instanceOf, textModule, type WgslModule } from '../../wgsl/module.js';
import { renamings } from '../../wgsl/names.js';
import { tokenize } from '../../wgsl/tokens.js';
import { applyEdits, type UserModule } from '../../wgsl/user-source.js';
import { loopsByPixel } from './pixel-loops.js';
import type { PixelProgram } from './pixel-program.js';
import samplingWgsl from './sampling.wgsl';

export interface PixelShader {
  /**
   * Declares `apply`, as a pointwise step does. It binds `kiln_size`; `kiln_0` and so on for the parameters, but a list
   * as `user_NAME`; `kiln_image0` and `kiln_size0` and so on; and `kiln_own`, to sample its own image with no radius.
   */
  readonly wgsl: WgslModule;
  readonly userModule: UserModule;
}

/** The names that the linker replaces wherever they stand, a local variable's included, and those that it makes. */
const LINKER_NAME = /^(grid(Fold|Origin)$|sourceView$|resultView$|step\d+_|kiln_|user_)/;
const IMAGE_FUNCTIONS = ['textureDimensions', 'textureLoad', 'sample'];

export function shaderOf(program: PixelProgram): PixelShader {
  const { source, module, images, supplied, radius } = program;
  const bound = images.map((_, i) => `kiln_image${i}`);
  const own = supplied.includes('sample') ? ['kiln_own'] : [];
  const imports = [
    ...[...bound, ...(radius === undefined ? own : [])].map((name) => instanceOf(inputWgsl, name)),
    ...[...bound, ...own].map((name) => instanceOf(samplingWgsl, name)),
  ];
  // The entry point is for the device's check. As in a real pass, only some threads of a workgroup call the function.
  const main = `
    @compute @workgroup_size(2) fn ${unusedPrefix(source)}main(@builtin(local_invocation_index) thread: u32) {
      if (thread == 0) { _ = pixel(vec4f(), vec2i()); }
    }`;
  return {
    wgsl: { ...textModule(stepWgsl(program)), imports },
    userModule: { ...module, edits: [...module.edits, inserted(source.text.length, main)] },
  };
}

function stepWgsl(program: PixelProgram): string {
  const { source, edits, parameters, images, supplied } = program;
  const { code, declarations, tokens } = source;
  const names = [
    ...declarations.map(({ name }) => name),
    ...tokens.flatMap(({ text }) => (LINKER_NAME.test(text) ? [text] : [])),
    ...images.flatMap(({ stem }) => IMAGE_FUNCTIONS.map((name) => `${stem}_${name}`)),
    ...supplied,
  ];
  const replacements = new Map(names.map((name) => [name, `user_${name}`]));
  const prefixed = (wgsl: string): string => applyEdits(wgsl, renamings(tokenize(wgsl), replacements));
  const directives = declarations.filter(({ keyword }) => DIRECTIVES.includes(keyword));
  // A thread makes four pixels, and none may see what the one before left in a private variable.
  const resets = declarations
    .filter(({ template }) => template[0]?.text === 'private')
    .map(({ name, type, value }) => `${name} = ${value.length > 0 ? codeOf(source, value) : `${compact(type)}()`};`);
  return [
    ...directives.map((directive) => directive.tokens.map(({ text }) => text).join(' ')),
    prefixed(applyEdits(code, [...edits, ...directives.map((directive) => replaced(directive, ''))])),
    'var<uniform> kiln_size: vec2i;',
    ...parameters.map(({ type, listOf }, i) =>
      listOf ? '' : `var<uniform> kiln_${i}: ${type === 'bool' ? 'u32' : type};`,
    ),
    ...suppliedWgsl(program),
    'fn apply(color: vec4f, position: vec2i) -> vec4f {',
    // A row's padding holds junk, with which a loop might never end. The branch stops pixels from sharing their loads:
    // on an H100 at 8K, a 3×3 window takes 0.31 ms with it and 0.21 without.
    loopsByPixel(source) ? '  if (any(position >= kiln_size)) { return color; }' : '',
    supplied.includes('imageSize') ? '  user_imageSize = kiln_size;' : '',
    ...parameters.map(({ name, type, listOf }, i) => (listOf ? '' : `  user_${name} = ${type}(kiln_${i});`)),
    ...resets.map((reset) => `  ${prefixed(reset)}`),
    '  return user_pixel(color, position);',
    '}',
  ].join('\n');
}

/** `neighborAt` and `center` are those of neighbors.wgsl. */
function suppliedWgsl({ supplied, images, radius }: PixelProgram): string[] {
  const near = 'fn kiln_ownPixel(at: vec2i) -> vec4f { return neighborAt(at.x - center.x, at.y - center.y); }';
  const bodies: Record<string, string> = {
    imageSize: 'var<private> user_imageSize: vec2i;',
    neighbor: 'fn user_neighbor(dx: i32, dy: i32) -> vec4f { return neighborAt(dx, dy); }',
    sample: `fn user_sample(at: vec2f) -> vec4f { return kiln_ownBetween(at); } ${radius === undefined ? '' : near}`,
  };
  return [
    ...supplied.map((name) => bodies[name]),
    ...images.flatMap(({ stem }, i) => [
      `var<uniform> kiln_size${i}: vec2u;`,
      `fn user_${stem}_textureDimensions(level: i32) -> vec2u { return kiln_size${i}; }`,
      `fn user_${stem}_textureLoad(at: vec2i, level: i32) -> vec4f { return kiln_image${i}Pixel(at); }`,
      `fn user_${stem}_sample(at: vec2f) -> vec4f { return kiln_image${i}Between(at); }`,
    ]),
  ];
}
