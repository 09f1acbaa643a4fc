// A pixel function for the CPU: the bodies of what Kiln supplies, as instructions. It loads with the compiler.
import type { Scalars } from '../../compiler/builtins/overloads.js';
import { type CompiledFunction, check, compile, lowerStep } from '../../compiler/compile.js';
import { ARGUMENTS, type FunctionFrame } from '../../compiler/lower/frame.js';
import { ImageReader, interpolate } from '../../compiler/lower/images.js';
import type { HostFunction } from '../../compiler/lower/lowering.js';
import { loadFrom } from '../../compiler/lower/storage.js';
import { Constant } from '../../compiler/scalar.js';
import { scalarOf, type Type, vectorOf } from '../../compiler/types.js';
import type { PixelLayout } from '../../core/layout.js';
import type { PixelProgram } from './pixel-program.js';

/**
 * `layouts` are those of the views that it is passed: each image parameter's, and then its own image's if it reads
 * that. Beside its parameters, its data has `imageSize`, `@radius`, and `@size0` and so on for the images.
 */
export function compilePixelProgram(program: PixelProgram, layouts: readonly PixelLayout[]): Promise<CompiledFunction> {
  const { module, parameters, supplied } = program;
  const key = `${layouts.map(({ format, channels }) => format + channels)}\n${module.text}`;
  const inputs = [...parameters.map(({ name }) => name), ...supplied];
  return compile(module.name, key, layouts.length, (frame) => {
    const host = (position: Scalars): Map<string, HostFunction> => hostFunctions(frame, program, layouts, position);
    lowerStep(frame, { module: check(module), entry: 'pixel', inputs, host });
  });
}

function hostFunctions(
  frame: FunctionFrame,
  program: PixelProgram,
  layouts: readonly PixelLayout[],
  position: Scalars,
): Map<string, HostFunction> {
  const { images, supplied, radius, border } = program;
  const input = (name: string, type: Type): Scalars => loadFrom(frame.input(name, type), type);
  const readers = layouts.map((layout, i) => new ImageReader(frame.builder, ARGUMENTS.more + i, layout));
  const functions = new Map<string, HostFunction>();
  for (const [i, { stem, border }] of images.entries()) {
    const size = input(`@size${i}`, vectorOf('u32', 2));
    const pixelAt = (at: Scalars): Scalars => readers[i].pixelAt(at, border);
    functions.set(`${stem}_textureDimensions`, () => size);
    functions.set(`${stem}_textureLoad`, pixelAt);
    functions.set(`${stem}_sample`, (at) => interpolate(pixelAt, at));
  }
  const own = readers[images.length];
  const [reach] = typeof radius === 'number' ? [new Constant('i32', radius)] : input('@radius', scalarOf('i32'));
  // The tile has its border filled in, and holds nothing beyond the radius.
  const near = (offset: Scalars): Scalars => {
    const at = offset.map((it, i) => position[i].add(it.clamp(reach.neg(), reach)));
    return offset.every((it) => it instanceof Constant) ? own.quadAt(at) : own.pixelAt(at, 'clamp');
  };
  const ownAt = (at: Scalars): Scalars =>
    radius === undefined ? own.pixelAt(at, border) : near(at.map((it, i) => it.sub(position[i])));
  if (supplied.includes('neighbor')) functions.set('neighbor', ([dx], [dy]) => near([dx, dy]));
  if (supplied.includes('sample')) functions.set('sample', (at) => interpolate(ownAt, at));
  return functions;
}
