import { KilnImage } from '../api/image/image.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import { invalidParameter, parseOptions } from '../core/parameters.js';
import { bufferOf } from '../graph/types.js';
import { locateExtreme } from '../kernels/array/reduce/locate.js';
import { reduceArray } from '../kernels/array/reduce/reduce.js';
import { scoreTemplate } from '../kernels/vision/template/template.js';
import { checkSameEngine } from '../operations/inputs.js';
import type { PreparedRequest } from '../runtime/session.js';
import { requestOn } from './request.js';

export interface TemplateMatch {
  /** The best place for the template's top left; the first in reading order, where several tie. */
  x: number;
  y: number;
  /** From −1 to 1, which is the template itself in any brightness and contrast. */
  score: number;
  /** The score of each place, as a grey image. It is computed again if it is used. */
  scores: KilnImage<'f32'>;
}

/** Finds where an image looks most like a template, by the correlation of their luma. Where either is flat, that is 0. */
export function matchTemplate(image: KilnImage, template: KilnImage, options?: Abortable): Promise<TemplateMatch> {
  return requestOn('matchTemplate', 'image', image, () => prepareMatch(image, template, options));
}

function prepareMatch(image: KilnImage, template: unknown, options: unknown): PreparedRequest<TemplateMatch> {
  if (!(template instanceof KilnImage)) throw invalidParameter('matchTemplate', 'template', 'an image', template);
  checkSameEngine('matchTemplate', 'template', template, image.session);
  const { signal } = parseOptions('matchTemplate', { signal: signalParameter }, options);
  if (template.width > image.width || template.height > image.height) {
    const [most, got] = [image, template].map(({ width, height }) => `${width}×${height}`);
    throw new KilnError('invalid-parameter', `matchTemplate: template must fit in the image, ${most}, got ${got}`);
  }
  const pattern =
    image.colorSpace === template.colorSpace ? template : template.convert({ colorSpace: image.colorSpace });
  const scored = scoreTemplate(image.node, pattern.node);
  const scores = new KilnImage<'f32'>(image.session, scored.image);
  const [place, score] = [new Uint32Array(1), new Float32Array(1)];
  return {
    targets: [
      { node: locateExtreme(bufferOf(4), scored.array, 'max'), into: bytesOf(place) },
      { node: reduceArray(scored.array, 'max').elements, into: bytesOf(score) },
    ],
    signal,
    finish: () => ({ x: place[0] % scores.width, y: Math.floor(place[0] / scores.width), score: score[0], scores }),
  };
}
