// Recovers the colours of translucent pixels, which a canvas has rounded. A page of opaque pictures never loads this.
import { allocatePixels } from '../core/channels.js';
import type { PixelArrays } from '../core/pixels.js';

type Levels = PixelArrays['u8'];

/** `rounded` is what a canvas gave. It stays where the browser has no other way, or one that gives other colours. */
export async function withExactColors(bitmap: ImageBitmap, rounded: Levels): Promise<Levels> {
  const exact = await throughVideoFrame(bitmap).catch(() => undefined);
  return exact && showAlike(exact, rounded) ? exact : rounded;
}

/** The bitmap's own bytes. Nothing promises that they are upright, in sRGB or not premultiplied. */
async function throughVideoFrame(bitmap: ImageBitmap): Promise<Levels | undefined> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    if (frame.format !== 'RGBA' && frame.format !== 'BGRA') return undefined;
    const data = allocatePixels('u8', bitmap.width * bitmap.height);
    // Asking copyTo for RGBA would premultiply on the way.
    await frame.copyTo(data);
    if (frame.format === 'BGRA') swapRedAndBlue(data);
    return data;
  } finally {
    frame.close();
  }
}

function swapRedAndBlue(data: Levels): void {
  for (let i = 0; i < data.length; i += 4) {
    const blue = data[i];
    data[i] = data[i + 2];
    data[i + 2] = blue;
  }
}

/** Whether they differ by no more than premultiplying and dividing again can explain. */
function showAlike(one: Levels, other: Levels): boolean {
  for (let i = 0; i < one.length; i++) {
    const weight = i % 4 === 3 ? 255 : other[i | 3];
    if (Math.abs(one[i] - other[i]) * weight > 2 * 255) return false;
  }
  return true;
}
