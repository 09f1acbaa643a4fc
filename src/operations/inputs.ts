import { Parameter } from '../core/parameters.js';
import type { PixelFormat } from '../core/pixels.js';
import type { ImageNode } from '../graph/nodes.js';

/** A `KilnImage`, as this layer sees it. */
export interface ImageInput {
  /** @internal */
  readonly node: ImageNode;
  /** @internal Stands for the image's engine. */
  readonly session: object;
  readonly width: number;
  readonly height: number;
  readonly format: PixelFormat;
}

export function isImage(value: unknown): value is ImageInput {
  return (value as Partial<ImageInput> | null | undefined)?.node?.type?.kind === 'image';
}

/** Another image of the same engine. */
export function anotherImage(doc: string): Parameter<ImageInput, ImageNode> {
  const expected = 'an image from open() or fromPixels()';
  return new Parameter({ kind: 'image', doc, expected }, (input) => (isImage(input) ? input.node : undefined));
}
