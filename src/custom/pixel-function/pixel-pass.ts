import type { Border } from '../../core/border.js';
import { integer, parseParameter } from '../../core/parameters.js';
import type { CpuTile } from '../../graph/cpu-pass.js';
import { ANY_CHANNELS, type BufferNode, type ImageNode, Input, sameRegion, sourceNode } from '../../graph/nodes.js';
import { bufferOf, type ImageType } from '../../graph/types.js';
import { ELEMENT_ARRAYS, type ElementType } from '../../kernel-kit/array/array.js';
import { CompiledCall } from '../../kernel-kit/compiled-call.js';
import { defineFilter } from '../../kernel-kit/define-filter.js';
import { definePointwise } from '../../kernel-kit/define-pointwise.js';
import { dispatchQuads } from '../../kernel-kit/image/image.js';
import { wholeInput } from '../../kernel-kit/values.js';
import neighborsWgsl from './neighbors.wgsl';
import type { ParameterValue, PixelParameter } from './pixel-parameters.js';
import { LARGEST_RADIUS, type PixelProgram } from './pixel-program.js';
import type { PixelShader } from './pixel-shader.js';
import { type Twin, twinEntry } from './twin-cpu.js';

export type CheckedValues = Readonly<Record<string, ParameterValue>>;

/** One use of a pixel function. */
export interface PixelCall {
  readonly name: string;
  readonly program: PixelProgram;
  readonly shader: PixelShader;
  readonly twin: Twin<CheckedValues> | undefined;
  readonly parameters: CheckedValues;
  /** One for each of the program's. */
  readonly images: readonly ImageNode[];
}

/** A twin is slow. This keeps strips short enough for the event loop to have its turns. */
const TWIN_COST = 200;
const RADIUS = integer(0, LARGEST_RADIUS, 'How far the function samples.');

/**
 * Small windows are bound by their loads, which two rows share. On an H100 at 8K, the mean of 5×5 takes 0.57 ms with a
 * radius that is a uniform, 0.34 with one that is written out, 0.28 with two rows as well, and 0.93 with four.
 */
function rowsPerThread(writtenRadius: number | undefined): number {
  return writtenRadius !== undefined && writtenRadius <= 2 ? 2 : 1;
}

/** A step that fuses with those round it or, for a function that samples its neighbours, a pass of its own. */
export function applyPixelFunction(image: ImageNode, call: PixelCall): ImageNode {
  const { name, program, shader, twin, parameters } = call;
  const { radius: reach, border } = program;
  const radius = typeof reach === 'string' ? parseParameter(name, reach, RADIUS, parameters[reach]) : reach;
  const inputs = inputsOf(image, call);
  const values = { ...valuesOf(image, call), ...inputs, kiln_radius: radius ?? 0 };
  const read = Object.values(inputs);
  const layouts = [
    ...read.map(({ node }) => node.type),
    ...(radius === undefined ? [] : [{ ...image.type, channels: 4 } as const]),
  ];
  const compiled = new CompiledCall(
    async () => (await import('./pixel-compiler.js')).compilePixelProgram(program, layouts),
    {
      imageSize: values.kiln_size,
      '@radius': values.kiln_radius,
      ...Object.fromEntries(call.images.map(({ type }, i) => [`@size${i}`, [type.width, type.height]])),
      ...parameters,
    },
  );
  const viewsIn = (tile: CpuTile): number[] => read.map((input) => tile.view(input));
  const cost = program.cost + (twin ? TWIN_COST : 0);
  const prepareCpu = twin ? undefined : compiled.prepare;
  if (radius === undefined) {
    return definePointwise({
      name,
      ...shader,
      cost,
      prepareCpu,
      cpu: (_, tile) =>
        twin
          ? { entry: twinEntry({ name, twin, parameters }, image.type), perSpan: true }
          : compiled.onSpan(tile, viewsIn(tile)),
    })(image, values);
  }

  const writtenRadius = typeof reach === 'number' ? reach : undefined;
  const rows = rowsPerThread(writtenRadius);
  const constants = { WRITTEN_RADIUS: writtenRadius ?? -1, ROWS: rows };
  const spec = { label: name, modules: [neighborsWgsl, shader.wgsl], constants, userModules: [shader.userModule] };
  return defineFilter<{ border: Border }>({
    name,
    radius: () => radius,
    cost: () => cost,
    prepareCpu,
    gpu: (pass, { bindings }) => dispatchQuads(pass, spec, bindings, rows),
    cpu(views, tile, { source }) {
      if (!twin) return compiled.onSpan(tile, [...viewsIn(tile), views.source]);
      const surroundings = { region: tile.regionOf(source), format: image.type.format, radius };
      return {
        entry: twinEntry({ name, twin, parameters }, image.type, surroundings),
        args: [views.source],
        perSpan: true,
      };
    },
  })(image, { ...values, border });
}

/** The images that it reads, but for its own through a radius. `PixelShader` has their names. */
function inputsOf(image: ImageNode, { program, images }: PixelCall): Record<string, Input<ImageType>> {
  const inputs = program.images.map(({ isAligned, border }, i) => {
    const { width, height } = images[i].type;
    const isLocal = isAligned && width === image.type.width && height === image.type.height;
    return [
      `kiln_image${i}`,
      isLocal ? new Input(images[i], { needs: sameRegion, accepts: ANY_CHANNELS }) : wholeInput(images[i], border),
    ];
  });
  const samplesItself = program.supplied.includes('sample') && program.radius === undefined;
  return Object.fromEntries(samplesItself ? [...inputs, ['kiln_own', wholeInput(image, program.border)]] : inputs);
}

function valuesOf({ type }: ImageNode, { program, parameters, images }: PixelCall): { kiln_size: number[] } {
  const own = program.parameters.map((it, i) =>
    it.listOf
      ? [`user_${it.name}`, bufferOfList(it, parameters[it.name] as number[])]
      : [`kiln_${i}`, parameters[it.name]],
  );
  const sizes = images.map((image, i) => [`kiln_size${i}`, [image.type.width, image.type.height]]);
  return { kiln_size: [type.width, type.height], ...Object.fromEntries([...own, ...sizes]) };
}

/** In a buffer, a vector of three takes the room of four. */
function bufferOfList({ type, listOf }: PixelParameter, numbers: readonly number[]): BufferNode {
  const padded = listOf === 3 ? numbers.flatMap((it, i) => (i % 3 === 2 ? [it, 0] : it)) : numbers;
  const data = new ELEMENT_ARRAYS[`${/[fiu]/.exec(type)}32` as ElementType](padded);
  return sourceNode(bufferOf(data.byteLength), data);
}
