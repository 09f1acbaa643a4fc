import { KilnError } from '../../core/errors.js';
import type { ValuesOf } from '../../core/parameters.js';
import { checkPixelCount } from '../../core/pixels.js';
import { areaOf, type Size } from '../../core/region.js';
import { damagedFile } from '../../formats/file-checks.js';
import type { ImageNode } from '../../graph/nodes.js';
import { lowerOperation } from '../../operations/registry.js';
import type { Warn } from '../../runtime/codecs.js';
import type { Session } from '../../runtime/session.js';
import type { Clip } from './clip.js';
import type { OPEN_VIDEO_OPTIONS } from './options.js';

/** How a file stores its frames. */
export interface StoredShape extends Size {
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
  /** The turn clockwise that makes a frame upright, in degrees. */
  readonly rotation?: number;
  /** A mirroring follows the turn. */
  readonly isMirrored?: boolean;
}

/** What a reader finds in a file. */
export interface StoredVideo {
  readonly clip: Clip;
  readonly shape: StoredShape;
  /** Y4M has none. */
  readonly codec?: string;
  readonly isHdr?: boolean;
}

/** What the readers of all formats share: one file's limits and warnings, and the way to frames as a player shows them. */
export class VideoReading {
  readonly session: Session;
  readonly name: string;
  readonly settings: ValuesOf<typeof OPEN_VIDEO_OPTIONS>;
  readonly warnings: string[] = [];
  readonly #onWarning: Warn;

  constructor(session: Session, name: string, settings: VideoReading['settings'], onWarning: Warn) {
    this.session = session;
    this.name = name;
    this.settings = settings;
    this.#onWarning = onWarning;
  }

  /** It takes words that follow the file's name, and says each thing once. */
  warn(words: string): void {
    const warning = `${this.name} ${words}`;
    if (this.warnings.includes(warning)) return;
    this.warnings.push(warning);
    this.#onWarning(warning);
  }

  /** Throws, unless the caller has asked for what there is. */
  reportDamage(reason: string): void {
    if (!this.settings.partial) throw damagedFile(this.name, `${reason}; the partial option opens what there is`);
    this.warn(`is damaged or cut off: ${reason}`);
  }

  /** Gives the size as a player shows it. */
  checkShape(shape: StoredShape): Size {
    const { width, height } = squared(shape);
    for (const size of [shape, { width, height }]) {
      checkPixelCount(this.name, size.width, size.height, this.session.settings.maxPixels);
    }
    return (shape.rotation ?? 0) % 180 ? { width: height, height: width } : { width, height };
  }

  checkLength(size: Size, frameCount: number, durationMs: number): void {
    const { maxDurationMs, maxTotalPixels } = this.settings;
    const refuse = (excess: string, option: string): never => {
      throw new KilnError('too-large', `${this.name} ${excess}, which the ${option} option raises`);
    };
    if (durationMs > maxDurationMs) refuse(`lasts over the limit of ${maxDurationMs} ms`, 'maxDurationMs');
    if (frameCount * areaOf(size) > maxTotalPixels) {
      refuse(
        `has more frames of ${size.width}×${size.height} than the limit of ${maxTotalPixels} pixels`,
        'maxTotalPixels',
      );
    }
  }

  /** A frame of another size than the first is fitted into that, between black bars. */
  asShown(stored: ImageNode, shape: StoredShape): ImageNode {
    const [size, own] = [squared(shape), squared({ ...stored.type, pixelAspect: shape.pixelAspect })];
    let node = stored;
    if (own.width !== stored.type.width) node = lowerOperation(node, 'resize', { ...own, fit: 'fill' });
    if (own.width !== size.width || own.height !== size.height) {
      this.warn(`changes its size midway, so later frames are fitted into ${size.width}×${size.height}`);
      node = lowerOperation(node, 'resize', { ...size, fit: 'contain', background: 'black' });
    }
    if (shape.rotation) node = lowerOperation(node, 'rotate', shape.rotation);
    return shape.isMirrored ? lowerOperation(node, 'flip', 'horizontal') : node;
  }
}

function squared({ width, height, pixelAspect }: StoredShape): Size {
  return { width: Math.max(1, Math.round(width * pixelAspect)), height };
}
