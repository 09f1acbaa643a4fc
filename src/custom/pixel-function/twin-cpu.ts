import { SPAN_PIXELS, ViewHeader } from '../../core/abi.js';
import { KilnError, reasonOf, show } from '../../core/errors.js';
import type { SampleFormat } from '../../core/layout.js';
import { FULL_SCALE, SAMPLE_ARRAYS } from '../../core/layout.js';
import type { Region, Size } from '../../core/region.js';
import { viewStruct } from '../../core/structs.js';
import type { ScriptEntry } from '../../graph/cpu-pass.js';

type Color = [red: number, green: number, blue: number, alpha: number];

/** What a pixel function's JavaScript twin is given: all that its WGSL can see, under the same names. */
export interface PixelContext<Values> {
  /** From 0 to 1, with straight alpha. */
  readonly color: Color;
  readonly position: readonly [x: number, y: number];
  readonly imageSize: readonly [width: number, height: number];
  /** With the defaults filled in. */
  readonly parameters: Required<Values>;
  /** The colour of the pixel that lies so far away. It needs a `@radius`. */
  neighbor(dx: number, dy: number): Color;
}

export type Twin<Values> = (context: PixelContext<Values>) => ArrayLike<number>;

/** One use of a twin. */
interface TwinCall<Values> {
  readonly name: string;
  readonly twin: Twin<Values>;
  readonly parameters: Required<Values>;
}

/** The part of the source that a tile holds, border included. */
export interface Surroundings {
  readonly region: Region;
  readonly format: SampleFormat;
  readonly radius: number;
}

type Sampler = (x: number, y: number, dx: number, dy: number) => Color;

/** An entry `(x, y, count, span, view?)` that takes each pixel of a span through the twin. */
export function twinEntry<Values>(call: TwinCall<Values>, size: Size, surroundings?: Surroundings): ScriptEntry {
  const { name, twin, parameters } = call;
  const imageSize = [size.width, size.height] as const;
  return (memory, left, y, count, span, view) => {
    const [reds, greens, blues, alphas] = [0, 1, 2, 3].map(
      (plane) => new Float32Array(memory, span + 4 * SPAN_PIXELS * plane, count),
    );
    const sample = surroundings ? samplerOf(memory, view, surroundings) : refuseToSample;
    let x = left;
    const neighbor = (dx: number, dy: number): Color => sample(x, y, dx, dy);
    try {
      for (let i = 0; i < count; i++, x++) {
        const color: Color = [reds[i], greens[i], blues[i], alphas[i]];
        const result = twin({ color, position: [x, y], imageSize, parameters, neighbor });
        if (!isColor(result)) throw new Error(`it must return red, green, blue and alpha, got ${show(result)}`);
        reds[i] = result[0];
        greens[i] = result[1];
        blues[i] = result[2];
        alphas[i] = result[3];
      }
    } catch (cause) {
      throw new KilnError('cpu-failed', `the twin of ${name} failed at ${x}, ${y}: ${reasonOf(cause)}`, { cause });
    }
  };
}

function isColor(value: ArrayLike<unknown> | undefined): boolean {
  if (value?.length !== 4) return false;
  for (let i = 0; i < 4; i++) if (typeof value[i] !== 'number') return false;
  return true;
}

function refuseToSample(): never {
  throw new Error('it calls neighbor(), but the WGSL declares no @radius');
}

function samplerOf(memory: ArrayBuffer, view: number, { region, format, radius }: Surroundings): Sampler {
  const {
    data: [data],
    pitch: [pitch],
  } = viewStruct(ViewHeader, new Uint8Array(memory, view));
  const values = new SAMPLE_ARRAYS[format](memory, data);
  const rowLength = pitch / values.BYTES_PER_ELEMENT;
  const scale = FULL_SCALE[format];
  const within = (offset: number): number => Math.max(-radius, Math.min(radius, offset)) | 0;
  return (x, y, dx, dy) => {
    const at = (y + within(dy) - region.y) * rowLength + 4 * (x + within(dx) - region.x);
    return [values[at] / scale, values[at + 1] / scale, values[at + 2] / scale, values[at + 3] / scale];
  };
}
