// Reads images from a thread's memory, each lane at its own position. It is the twin of kernel-kit/image/input.wgsl and
// of custom/pixel-function/sampling.wgsl.
import { ViewHeader } from '../../core/abi.js';
import type { Border } from '../../core/border.js';
import { FULL_SCALE, type PixelLayout, pixelBytes, SAMPLE_BYTES } from '../../core/layout.js';
import { each, type Scalars } from '../builtins/overloads.js';
import { Constant, type Scalar } from '../scalar.js';
import type { Builder } from './builder.js';
import { instructionOf, scalarFrom } from './lanes.js';
import { SharedMemory } from './storage.js';

/** Past this, floats are too far apart to lie between pixels, and neighbours' coordinates could overflow. */
const FURTHEST = 2 ** 24;

/** As `foldIndex` in core/border.ts, but that a transparent border is clamped. */
function foldIndex(index: Scalar, size: Scalar, border: Border): Scalar {
  if (border === 'wrap') {
    const rest = index.apply('rem', size);
    return rest.lt(0).pick(rest.add(size), rest);
  }
  if (border !== 'mirror') return index.clamp(0, size.sub(1));
  const period = size.mul(2).sub(2).max(1).as('u32');
  const phase = index.abs().as('u32').apply('rem', period);
  return phase.min(period.sub(phase)).as('i32');
}

/** An image in a thread's memory, whose view is one of the function's arguments. Positions are in the whole image. */
export class ImageReader {
  readonly #builder: Builder;
  readonly #header: SharedMemory;
  readonly #layout: PixelLayout;

  constructor(builder: Builder, argument: number, layout: PixelLayout) {
    this.#builder = builder;
    this.#header = new SharedMemory(builder, argument);
    this.#layout = layout;
  }

  /** Anywhere. The border begins at the view's edge. */
  pixelAt([x, y]: Scalars, border: Border): Scalars {
    const [across, down] = [x.sub(this.#field('x')), y.sub(this.#field('y'))];
    const [column, row] = [
      foldIndex(across, this.#field('width'), border),
      foldIndex(down, this.#field('height'), border),
    ];
    const pixel = this.#read('fetch', column, row);
    return border === 'transparent' ? pixel.map((it) => column.eq(across).and(row.eq(down)).pick(it, 0)) : pixel;
  }

  /** For four pixels side by side, the first of which is in the view. */
  quadAt([x, y]: Scalars): Scalars {
    const op = pixelBytes(this.#layout) === 4 ? 'fetch row' : 'fetch';
    return this.#read(op, x.sub(this.#field('x')), y.sub(this.#field('y')));
  }

  #field(name: keyof typeof ViewHeader): Scalar {
    return this.#header.load('i32', Object.keys(ViewHeader).indexOf(name));
  }

  #read(op: string, column: Scalar, row: Scalar): Scalars {
    const [builder, { format, channels }] = [this.#builder, this.#layout];
    const rowStart = row.mul(this.#field('pitch')).add(this.#field('data'));
    const address = instructionOf(builder, column.mul(pixelBytes(this.#layout)).add(rowStart));
    const sampleAt = (channel: number): Scalar => {
      const byte = channel * SAMPLE_BYTES[format];
      const word = scalarFrom(builder, 'i32', builder.pure(op, [address], byte & ~3));
      if (format === 'f32') return word.as('f32');
      const level = word
        .shr(8 * (byte & 3))
        .and(FULL_SCALE[format])
        .to('f32');
      return format === 'u8' ? level.mul(1 / FULL_SCALE.u8) : level.div(FULL_SCALE[format]);
    };
    const color = [0, 1, 2].map((channel) => sampleAt(channels === 1 ? 0 : channel));
    return [...color, channels === 4 ? sampleAt(3) : new Constant('f32', 1)];
  }
}

/** Between the four nearest pixels, with colour weighted by alpha. */
export function interpolate(pixelAt: (position: Scalars) => Scalars, position: Scalars): Scalars {
  const bounded = position.map((it) => it.clamp(-FURTHEST, FURTHEST));
  const corner = bounded.map((it) => it.apply('floor'));
  const [across, down] = bounded.map((it, i) => it.sub(corner[i]));
  const weighted = (dx: number, dy: number): Scalars => {
    const [red, green, blue, alpha] = pixelAt([corner[0].to('i32').add(dx), corner[1].to('i32').add(dy)]);
    return [red.mul(alpha), green.mul(alpha), blue.mul(alpha), alpha];
  };
  const mix = each((a, b, share) => a.add(b.sub(a).mul(share)));
  const [top, bottom] = [0, 1].map((dy) => mix(weighted(0, dy), weighted(1, dy), [across]));
  const [red, green, blue, alpha] = mix(top, bottom, [down]);
  return [...[red, green, blue].map((it) => alpha.abs().gt(1e-12).pick(it.div(alpha), 0)), alpha];
}
