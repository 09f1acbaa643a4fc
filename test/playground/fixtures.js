import { fromPixels } from '../reference/image.js';
import { noise } from '../support/images.js';
import { pngOf } from './support.js';

export const PHOTO = noise(48, 32);
export const PHOTO_FILE = await pngOf(PHOTO);
export const IMAGE = fromPixels(PHOTO);

export const NEGATIVE = 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n';

export const DIMMER = `@range(0, 1) var<uniform> gain: f32 = 0.5;
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(gain * color.rgb, color.a);
}`;

/** It halves the inverted photo. */
export async function openShader(app) {
  await app.load('photo.png', PHOTO_FILE, [{ op: 'invert' }]);
  await app.drop({ 'dimmer.wgsl': DIMMER });
  await app.tab.getByRole('slider', { name: 'Gain' }).waitFor();
}
