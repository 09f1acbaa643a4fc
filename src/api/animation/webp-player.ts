import { allocatePixels, asRgba } from '../../core/channels.js';
import type { ColorSpace } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { isOpaque, type Pixels } from '../../core/pixels.js';
import { areaOf, clip, type Region } from '../../core/region.js';
import { stillOfFrame, type WebpIndex } from '../../formats/webp/webp-index.js';
import { type ImageNode, type SourceNode, sourceNode } from '../../graph/nodes.js';
import { rgbaOf } from '../../graph/types.js';
import type { Session } from '../../runtime/session.js';
import { decodeFile } from '../files/decoding.js';
import { nodeOfFile } from '../files/opening.js';
import { preparePixels } from '../image/pixel-io.js';
import { covers, Player } from './player.js';

/**
 * Has the platform decode one patch at a time, since a decoder of whole animations starts again from the first frame
 * on every call. The patches arrive as RGBA on the host, so that is where they are joined.
 */
export class WebpPlayer extends Player<WebpIndex> {
  readonly #session: Session;
  readonly #name: string;
  readonly #colorSpace: ColorSpace | 'keep';

  constructor(session: Session, name: string, index: WebpIndex, colorSpace: ColorSpace | 'keep') {
    super(index);
    this.#session = session;
    this.#name = name;
    this.#colorSpace = colorSpace;
  }

  protected standsAlone(frame: number): boolean {
    const { blends, region } = this.index.frames[frame];
    return !blends && covers(region, this.index);
  }

  protected async draw(frame: number, below: ImageNode | undefined): Promise<ImageNode> {
    const { region, blends } = this.index.frames[frame];
    const patch = await this.#decode(frame);
    const canvas = allocatePixels('u8', areaOf(this.index));
    const backdrop = this.backdropOf(frame, below);
    if (backdrop) canvas.set((backdrop.image as SourceNode).bytes);
    if (backdrop?.cleared) for (const row of this.#rowsOf(canvas, backdrop.cleared)) row.fill(0);
    for (const [y, row] of this.#rowsOf(canvas, clip(region, this.index)).entries()) {
      const colors = patch.data.subarray(4 * y * patch.width, 4 * y * patch.width + row.length);
      if (blends) layOver(row, colors);
      else row.set(colors);
    }
    return sourceNode(rgbaOf(this.index, 'u8', { opaque: isOpaque(canvas), colorSpace: patch.colorSpace }), canvas);
  }

  protected async toHost(canvas: ImageNode): Promise<ImageNode> {
    return canvas;
  }

  async #decode(frame: number): Promise<Pixels<'u8'>> {
    const entry = this.index.frames[frame];
    const name = `frame ${frame} of ${this.#name}`;
    const [session, colorSpace] = [this.#session, this.#colorSpace];
    const patch = await decodeFile(session, { bytes: stillOfFrame(this.index, entry), name }, { colorSpace });
    const node = nodeOfFile(patch, colorSpace);
    const { width, height } = entry.region;
    if (patch.width === width && patch.height === height) {
      if (node.kind === 'source') return { ...asRgba(patch), colorSpace: patch.colorSpace } as Pixels<'u8'>;
      return session.request('frame', () => preparePixels(session, node, {})) as Promise<Pixels<'u8'>>;
    }
    const got = `${patch.width}×${patch.height}`;
    throw new KilnError('damaged-file', `${name} is damaged: expected ${width}×${height} pixels, got ${got}`);
  }

  #rowsOf(canvas: Uint8ClampedArray, { x, y, width, height }: Region): Uint8ClampedArray[] {
    return Array.from({ length: height }, (_, row) => {
      const start = 4 * ((y + row) * this.index.width + x);
      return canvas.subarray(start, start + 4 * width);
    });
  }
}

/** Source-over, with straight alpha. */
function layOver(row: Uint8ClampedArray, colors: Uint8ClampedArray): void {
  for (let at = 0; at < row.length; at += 4) {
    const alpha = colors[at + 3];
    if (alpha === 0) continue;
    if (alpha === 255) {
      for (let i = at; i < at + 4; i++) row[i] = colors[i];
      continue;
    }
    const showing = (row[at + 3] * (255 - alpha)) / 255;
    for (let i = at; i < at + 3; i++) row[i] = (colors[i] * alpha + row[i] * showing) / (alpha + showing);
    row[at + 3] = alpha + showing;
  }
}
