import assert from 'node:assert/strict';
import { pixelFunction } from 'kiln-gpu';
import { timeKernels } from '../lib/timing.mjs';

const darken = pixelFunction(`
  var<uniform> amount: f32 = 0.75;
  fn pixel(color: vec4f, position: vec2i) -> vec4f {
    return vec4f(color.rgb * amount, color.a);
  }`);

const dilate = pixelFunction(`
  @radius(1) fn pixel(color: vec4f, position: vec2i) -> vec4f {
    var most = color;
    for (var i = 0; i < 9; i++) {
      most = max(most, neighbor(i % 3 - 1, i / 3 - 1));
    }
    return most;
  }`);

const DARKEN_KERNEL = `
  var source: texture_2d<f32>;
  var result: texture_storage_2d<rgba8unorm, write>;
  @compute @workgroup_size(32, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, textureLoad(source, id.xy, 0) * vec4f(vec3f(0.75), 1));
  }`;

const darkened = ({ data }, i) => (i % 4 < 3 ? 0.75 * data[i] : data[i]);

function dilated({ width, height, data }, i) {
  const [x, y] = [(i >> 2) % width, Math.floor(i / 4 / width)];
  const near = (at, size) => [Math.max(0, at - 1), at, Math.min(size - 1, at + 1)];
  return Math.max(...near(y, height).flatMap((v) => near(x, width).map((u) => data[4 * (v * width + u) + (i % 4)])));
}

function customRow(name, make, valueAt, backends) {
  return {
    name,
    backends,
    async prepare({ kiln, image, pixels }) {
      const result = await make(image, kiln);
      return {
        run: () => timeKernels(kiln, result),
        async check() {
          const { data } = await result.pixels();
          for (let i = 0; i < data.length; i += 1009) assert.ok(Math.abs(data[i] - valueAt(pixels, i)) < 0.6);
        },
      };
    },
  };
}

async function darkenByKernel(source, kiln) {
  const { width, height } = source;
  const kernel = await kiln.kernel(DARKEN_KERNEL);
  return kernel.dispatch({ threads: [width, height] }, { source, result: { width, height } }).result;
}

export default [
  customRow('pixel function', (image) => image.shade(darken), darkened),
  customRow('pixel function, 3×3 neighbours', (image) => image.shade(dilate), dilated),
  customRow('full kernel on an image', darkenByKernel, darkened, ['gpu']),
];
