import type { Size } from '../../core/region.js';
import type { Shrinking } from '../../runtime/codecs.js';

export const SHRINKING_FORMATS = ['jpeg', 'webp'];
/** The least shrinks for which sharp has libjpeg decode at an eighth, a quarter and a half of the size. */
const SHRINKS = [9, 5, 3];
/** How far each side may stray from the exact share. One that is larger may cost the decoder a step of its shrinking. */
const NUDGES = [0, -1, -2, 1, 2];

/** The size at which a picture in one of `SHRINKING_FORMATS` is decoded, where only a smaller one is needed. */
export function shrunkSize(upright: Size, { width, height, exactly }: Shrinking): Size {
  const fits = (it: number): boolean => upright.width >= it * (width || 1) && upright.height >= it * (height || 1);
  const shrink = (width || height) && SHRINKS.find(fits);
  if (!shrink) return upright;
  if (exactly) return { width, height } as Size;

  // Sides are whole, so the shape changes a little. It must not change what a resize to the needed size gives.
  const resized = (size: Size): string =>
    `${width && Math.round((width * size.height) / size.width)} ${height && Math.round((height * size.width) / size.height)}`;
  const sizes = NUDGES.flatMap((down) =>
    NUDGES.map((across) => ({
      width: Math.floor(upright.width / shrink) + across,
      height: Math.floor(upright.height / shrink) + down,
    })),
  );
  const serves = (size: Size): boolean =>
    size.width >= (width || 1) && size.height >= (height || 1) && resized(size) === resized(upright);
  return sizes.find(serves) ?? upright;
}
