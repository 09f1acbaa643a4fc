import { createHash } from 'node:crypto';
import { REPEATS } from '../api/animation/timing.js';
import type { KilnEngine } from '../api/engine.js';
import { ENCODE_OPTIONS, type EncodeOptions } from '../api/files/encode-options.js';
import { type OpenOptions, READING_OPTIONS, SVG_OPTION } from '../api/files/opening.js';
import { OPEN_VIDEO_OPTIONS, type OpenVideoOptions, VIDEO_OPTIONS, type VideoOptions } from '../api/video/options.js';
import { isPlainObject } from '../core/errors.js';
import { boolean, integer, parseOptions } from '../core/parameters.js';
import { readWholeFile } from '../node/files.js';
import { isCustomName, type PluginInfo } from '../operations/custom.js';
import { withInnerSteps } from '../operations/recipe.js';
import type { OperationTable, Step } from '../operations/registry.js';
import { type AnyTransform, type Instruction, inputFilesOf, transformOf } from './instructions.js';
import type { StepFacts } from './plan.js';

/** How each file is decoded and encoded. */
export interface FileOptions
  extends Omit<EncodeOptions, 'signal'>,
    Omit<VideoOptions, 'onProgress'>,
    Pick<OpenOptions, 'svg'>,
    Pick<OpenVideoOptions, 'colorSpace' | 'partial' | 'maxDurationMs'> {
  /** Decode a JPEG or WebP smaller where the first step shrinks it: several times faster, and a little less exact. */
  shrinkOnLoad?: boolean;
  /** Makes an error of damage to an animation, which is otherwise a warning. */
  strict?: boolean;
  /** The most pixels to accept in all the frames of an animation or a video. */
  maxTotalPixels?: number;
  /** How often an animation plays again, in place of its own number. */
  repeats?: number;
}

const { signal: _, ...ENCODING } = ENCODE_OPTIONS;

export const FILE_OPTIONS = {
  ...ENCODING,
  ...READING_OPTIONS,
  ...VIDEO_OPTIONS,
  maxDurationMs: OPEN_VIDEO_OPTIONS.maxDurationMs,
  svg: SVG_OPTION,
  shrinkOnLoad: boolean().default(false),
  strict: boolean().default(false),
  maxTotalPixels: integer(1, Number.MAX_SAFE_INTEGER).optional(),
  repeats: REPEATS.optional(),
};

/** All that is done to each file, checked and ready. Its transforms serve any engine, since nodes belong to none. */
export interface Preset {
  readonly instructions: readonly Instruction[];
  readonly transforms: readonly AnyTransform[];
  /** Where it is data, it shows how much of a picture needs decoding. */
  readonly firstStep: Step | undefined;
  readonly options: FileOptions;
  readonly operations: OperationTable;
  /**
   * The plugin, if any, that each of the engine's custom operations came from. One may call any other, so all are here
   * if the steps name one, and otherwise none.
   */
  readonly plugins: ReadonlyMap<string, PluginInfo | undefined>;
}

/** `given` may hold others beside the `FileOptions`. `owner` is what messages blame for a bad one. */
export async function loadPreset(
  kiln: KilnEngine,
  owner: string,
  instructions: readonly Instruction[],
  given: FileOptions,
): Promise<Preset> {
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => Object.hasOwn(FILE_OPTIONS, key)));
  const { colorSpace, svg } = parseOptions(owner, FILE_OPTIONS, options);
  const transforms: AnyTransform[] = [];
  for (const instruction of instructions) transforms.push(await transformOf(kiln, instruction, { colorSpace, svg }));
  const [first] = instructions;
  const firstStep = first && 'steps' in first ? first.steps[0] : undefined;
  const { operations } = kiln.session;
  const isCustom = instructions.some(
    (it) => 'steps' in it && withInnerSteps(operations, it.steps).some(({ op }) => isCustomName(op)),
  );
  const custom = isCustom ? [...operations].filter(([name]) => isCustomName(name)) : [];
  const plugins = new Map(custom.map(([name, { plugin }]) => [name, plugin]));
  return { instructions, transforms, firstStep, options, operations, plugins };
}

/** A digest of the code of each plugin's operation that the steps may run. */
export function revisionsOf({ plugins }: Preset): Record<string, string> {
  return Object.fromEntries([...plugins].flatMap(([name, plugin]) => (plugin ? [[name, plugin.revision]] : [])));
}

/** Whether the steps may run an operation of the caller's, which no other thread can load and no digest stands for. */
export function runsCallersCode({ plugins }: Preset): boolean {
  return [...plugins.values()].includes(undefined);
}

/** The part of the options that is for the encoder. */
export function encodeOptionsOf(options: FileOptions): EncodeOptions {
  return Object.fromEntries(Object.entries(options).filter(([key]) => Object.hasOwn(ENCODING, key)));
}

export function videoOptionsOf({ codec, bitRate, frameRate, mute }: FileOptions): VideoOptions {
  return { codec, bitRate, frameRate, mute: mute || undefined };
}

/** `revision` stands for the caller's own operations. */
export async function factsOf(preset: Preset, format: string | undefined, revision?: string): Promise<StepFacts> {
  const files = preset.instructions.flatMap((it) => [
    ...(it.file === undefined ? [] : [it.file]),
    ...inputFilesOf(preset.operations, it).map(({ path }) => path),
  ]);
  for (const plugin of preset.plugins.values()) files.push(...(plugin?.files ?? []));
  return { recipe: await fingerprintOf(preset, format, revision), files };
}

/** What journals know a preset by, so the way that it is worked out must never change. */
async function fingerprintOf(preset: Preset, format: string | undefined, revision?: string): Promise<string> {
  const { instructions, options, operations, plugins } = preset;
  const steps: unknown[] = [];
  const files: string[] = [];
  for (const instruction of instructions) {
    if ('transform' in instruction) steps.push({ op: instruction.name, identity: instruction.identity });
    else for (const step of instruction.steps) steps.push(step);
    for (const { path } of inputFilesOf(operations, instruction))
      files.push(digest(await readWholeFile(path, Infinity)));
  }
  const { quality, lossless, progressive, background, keepMetadata, shrinkOnLoad, repeats } = options;
  const { colors, dither, effort, chromaSubsampling, copyright, artist, density, colorSpace, partial } = options;
  const settings = {
    ...videoOptionsOf(options),
    ...{ format, quality, background, repeats: repeats?.toString() },
    ...{ lossless: lossless || undefined, progressive: progressive || undefined },
    ...{ keepMetadata: keepMetadata || undefined, shrinkOnLoad: shrinkOnLoad || undefined },
    ...{
      colors,
      dither,
      effort,
      chromaSubsampling,
      copyright,
      artist,
      density,
      colorSpace,
      partial: partial || undefined,
      svg: options.svg || undefined,
    },
  };
  const code = plugins.size > 0 ? { plugins: revisionsOf(preset), revision } : undefined;
  return digest(JSON.stringify({ code, files, settings, steps }, withSortedKeys));
}

export function digest(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
