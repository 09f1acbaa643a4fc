import { KilnImage } from '../api/image/image.js';
import { invalidParameter } from '../core/parameters.js';
import type { StagedRequest } from '../runtime/session.js';

/** A request on the engine of `image`, the argument `name` of the function `action`. Bad input rejects it. */
export function requestOn<T>(
  action: string,
  name: string,
  image: unknown,
  prepare: () => StagedRequest<T>,
): Promise<T> {
  if (image instanceof KilnImage) return image.session.request(action, prepare);
  return Promise.reject(invalidParameter(action, name, 'an image', image));
}
