// Compiles Kiln's own WGSL, for the kernels that have no twin.
import type { Border } from '../core/border.js';
import type { PixelLayout } from '../core/layout.js';
import {
  type Constants,
  codeOfModules,
  generatedModule,
  keyOfConstants,
  loadAll,
  type WgslModule,
  withImports,
} from '../wgsl/module.js';
import { type CompiledFunction, check, compile, lowerStep } from './compile.js';
import { ARGUMENTS } from './lower/frame.js';
import { ImageReader } from './lower/images.js';
import type { HostFunction } from './lower/lowering.js';

export interface OwnShader {
  readonly name: string;
  readonly wgsl: WgslModule;
  readonly entry: 'apply' | 'pixelAt';
  readonly constants?: Constants;
  /** What it imports from the kit's input.wgsl, in the order of the views that it is called with. */
  readonly images: readonly (readonly [name: string, layout: PixelLayout, border?: Border])[];
}

export async function compileOwn({ name, wgsl, entry, constants = {}, images }: OwnShader): Promise<CompiledFunction> {
  await loadAll([wgsl]);
  const layouts = images.map(([, { format, channels }, border]) => `${format} ${channels} ${border}`);
  return compile(name, `${wgsl.key}${keyOfConstants(constants)} ${layouts}`, images.length, (frame) => {
    const readers = images.map(([image, layout, border = 'clamp'], i): [string, HostFunction] => {
      const reader = new ImageReader(frame.builder, ARGUMENTS.more + i, layout);
      return [`${image}Pixel`, (position) => reader.pixelAt(position, border)];
    });
    const modules = withImports([wgsl]).map((module) => {
      const [image] = images.find(([it]) => module.key.endsWith(`:${it}`)) ?? [];
      return image ? standInFor(image) : { ...module, imports: [] };
    });
    const module = check({ name, text: codeOfModules(modules, constants), edits: [] });
    lowerStep(frame, { module, entry, host: () => new Map(readers) });
  });
}

/** The template reads a GPU's buffers, so the checker gets only the signature of its one function that the CPU has. */
function standInFor(image: string): WgslModule {
  return generatedModule(image, () => `fn ${image}Pixel(position: vec2i) -> vec4f { return vec4f(); }`);
}
