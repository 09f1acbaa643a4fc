import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fromPixels, generate, luma, mapPixels, pixelAt } from '../../reference/image.js';
import { describeBackends, plainEngine, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { AWKWARD_SIZES, channelOf, FORMATS, flat, noise, noiseOfChannels, paint } from '../../support/images.js';
import { kiln, largestGap } from '../files/support.js';

function referenceTensor(pixels, { layout = 'chw', channels = 'rgb', mean = 0, deviation = 1 }) {
  const image = fromPixels(pixels);
  const { width, height } = image;
  const count = channels === 'gray' ? 1 : channels.length;
  const data = new Float64Array(width * height * count);
  for (let i = 0; i < width * height; i++) {
    const color = pixelAt(image, i % width, Math.floor(i / width));
    for (let c = 0; c < count; c++) {
      const value = channels === 'gray' ? luma(color) : color['rgba'.indexOf(channels[c])];
      const at = layout === 'chw' ? c * width * height + i : i * count + c;
      data[at] = (value - (mean[c] ?? mean)) / (deviation[c] ?? deviation);
    }
  }
  return { data, dims: layout === 'chw' ? [1, count, height, width] : [1, height, width, count] };
}

const IMAGENET = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };

describeBackends('toTensor', (engine) => {
  async function expectTensor(pixels, options) {
    const { type, data, dims } = await engine.fromPixels(pixels).toTensor(options);
    const wanted = referenceTensor(pixels, options);
    expect([type, data.constructor, dims]).toEqual(['float32', Float32Array, wanted.dims]);
    expect(largestGap(data, wanted.data)).toBeLessThan(1e-5);
  }

  test.each([
    {},
    IMAGENET,
    { ...IMAGENET, layout: 'hwc', channels: 'bgr' },
    { layout: 'hwc', channels: 'rgba', mean: 0.5, deviation: Float32Array.of(0.5, 1, 2, 4) },
    { channels: 'gray' },
  ])('%o', async (options) => {
    for (const format of FORMATS) {
      for (const size of [...AWKWARD_SIZES, [8, 3]])
        await expectTensor(noise(...size, { format, translucent: true }), options);
    }
  });

  test('is whole where the work is shared out', () => expectTensor(noise(3001, 131), { ...IMAGENET, layout: 'hwc' }));

  test('fills a batch in one run', async () => {
    const sources = [1, 2].map((seed) => noise(8, 5, { seed }));
    const batch = new Float32Array(2 * 120);
    const [first, second] = sources.map((pixels, i) =>
      engine.fromPixels(pixels).toTensor({ into: batch.subarray(120 * i, 120 * (i + 1)) }),
    );
    await engine.run({ first, second });
    expect(
      largestGap(
        batch,
        sources.flatMap((pixels) => [...referenceTensor(pixels, {}).data]),
      ),
    ).toBeLessThan(1e-6);
  });
});

test('toTensor works in tiles on a GPU with little memory', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 16 }, async (small) => {
    const pixels = noise(2503, 5);
    for (const layout of ['chw', 'hwc']) {
      const { data } = await small.fromPixels(pixels).toTensor({ layout });
      expect(largestGap(data, referenceTensor(pixels, { layout }).data)).toBeLessThan(1e-6);
    }
  }));

test.each([
  [{ layout: 'nchw' }, 'chw, hwc'],
  [{ mean: [1, 2] }, 'one number, or 3'],
  [{ mean: [] }, 'one number, or 3'],
  [{ mean: Number.NaN }, 'mean'],
  [{ deviation: [1, 0, 1] }, 'deviation'],
  [{ into: new Float32Array(5) }, '12 for 1×3×2×2'],
  [{ into: new Uint8Array(12) }, 'a Float32Array'],
])('toTensor refuses %o', (options, message) =>
  expectKilnError(() => kiln.fromPixels(noise(2, 2)).toTensor(options), 'invalid-parameter', message),
);

const TENSOR_FORMATS = [
  IMAGENET,
  { ...IMAGENET, channels: 'bgr' },
  { ...IMAGENET, layout: 'hwc', channels: 'bgr' },
  { channels: 'rgba', mean: [0.1, 0.2, 0.3, 0.4], deviation: [0.5, 1, 2, 4] },
  { layout: 'hwc', channels: 'rgba', deviation: 1 / 255 },
  { channels: 'gray', mean: 0.5, deviation: 0.5 },
  { layout: 'hwc', channels: 'gray' },
];
const FLOAT_ROUNDING = { tolerance: 1e-6 };

function hostTensor(pixels, options) {
  const { data, dims } = referenceTensor(pixels, options);
  return { data: Float32Array.from(data), dims };
}

/** As much of a picture as a tensor of it holds. */
function heldOf(pixels, { channels }) {
  return mapPixels({ ...fromPixels(pixels), format: 'f32' }, (color) => {
    if (channels === 'rgba') return color;
    return [...(channels === 'gray' ? Array(3).fill(luma(color)) : color.slice(0, 3)), 1];
  });
}

/** Behaves as ONNX Runtime's `Tensor` does: the getter for where it is not throws. */
function runtimeTensor(location, dims, values, type = 'float32') {
  const at = (wanted) => {
    if (location !== wanted) throw new Error(`it is not on the ${wanted}`);
    return values;
  };
  return Object.create({
    type,
    dims,
    location,
    get data() {
      return at('cpu');
    },
    get gpuBuffer() {
      return at('gpu-buffer');
    },
  });
}

describeBackends('fromTensor', (engine) => {
  test.each(TENSOR_FORMATS)('%o', async (options) => {
    for (const size of AWKWARD_SIZES) {
      const pixels = noise(...size, { translucent: true });
      const image = engine.fromTensor(hostTensor(pixels, options), options);
      expectPixels(await image.pixels(), heldOf(pixels, options), FLOAT_ROUNDING);
    }
  });

  test('gives back the very levels that toTensor took, with one object of options', async () => {
    const pixels = noise(1031, 3, { format: 'u16' });
    const options = { ...IMAGENET, into: new Float32Array(3 * 1031 * 3) };
    const image = engine.fromTensor(await engine.fromPixels(pixels).toTensor(options), options);
    options.into.fill(0);
    expect(await image.pixels({ format: 'u16' })).toEqual(pixels);
  });

  test.each([
    ['chw', [2, 5]],
    ['chw', [1, 2, 5]],
    ['chw', [1, 1, 2, 5]],
    ['hwc', [2, 5]],
    ['hwc', [1, 2, 5]],
    ['hwc', [2, 5, 1]],
    ['hwc', [1, 2, 5, 1]],
  ])('takes a depth map in %s of %j, and clamps nothing', async (layout, dims) => {
    const depths = [-1, 0, 0.5, 1, 2, 30, 400, 5000, 0.125, 7];
    const pixels = await engine.fromTensor(runtimeTensor('cpu', dims, Float32Array.from(depths)), { layout }).pixels();
    expect([pixels.width, pixels.height, channelOf(pixels, 2)]).toEqual([5, 2, depths]);
  });

  test('takes one image of a batch, or one plane', async () => {
    const data = Float32Array.from({ length: 12 }, (_, i) => i);
    const valuesOf = async (dims, options) => [...(await engine.fromTensor({ data, dims }, options).pixels()).data];
    expect(await valuesOf([2, 3, 1, 2], { index: 1 })).toEqual([6, 8, 10, 1, 7, 9, 11, 1]);
    expect(await valuesOf([2, 1, 2, 3], { index: 1, layout: 'hwc' })).toEqual([6, 7, 8, 1, 9, 10, 11, 1]);
    expect(await valuesOf([6, 1, 2], { index: 4, channels: 'gray' })).toEqual([8, 8, 8, 1, 9, 9, 9, 1]);
  });

  test('is one pass with the steps after it, and takes a colour space', () => {
    const image = engine.fromTensor(hostTensor(noise(8, 8), {}), { colorSpace: 'display-p3' }).saturate(2);
    expect([image.explain().passes.length, image.colorSpace]).toEqual([1, 'display-p3']);
  });
});

test('fromTensor works in tiles on a GPU with little memory', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 16 }, async (small) => {
    const pixels = noise(2503, 5);
    for (const options of [{}, { layout: 'hwc' }]) {
      const image = small.fromTensor(hostTensor(pixels, options), options);
      expectPixels(await image.pixels(), heldOf(pixels, options), FLOAT_ROUNDING);
    }
  }));

const data = new Float32Array(24);

test.each([
  [undefined, {}, 'the tensor must be { data, dims }'],
  [{ data }, {}, 'dims must be [1, 3 or 1, height, width]'],
  [{ data, dims: [24] }, {}, 'got [24]'],
  [{ data, dims: [1, 3, 0, 8] }, {}, 'got [1,3,0,8]'],
  [{ data, dims: [1, 2, 4, 3] }, {}, 'for the layout chw'],
  [{ data, dims: [1, 3, 2, 4] }, { layout: 'hwc' }, 'dims must be [1, height, width, 3 or 1]'],
  [{ data, dims: [6, 2, 2] }, {}, 'got [6,2,2]'],
  [{ data, dims: [1, 1, 4, 6] }, { channels: 'bgr' }, 'dims must be [1, 3, height, width]'],
  [{ data, dims: [1, 3, 2, 5] }, {}, 'the length of data must be 30 for 1×3×2×5, got 24'],
  [{ data, dims: [2, 3, 2, 2] }, {}, 'index must be from 0 to 1 for a batch of 2'],
  [{ data, dims: [2, 3, 2, 2] }, { index: 2 }, 'got 2'],
  [{ data, dims: [4, 6] }, IMAGENET, 'mean must be one number for one channel'],
  [{ data: new Uint8Array(24), dims: [4, 6] }, {}, 'data must be a Float32Array, got an instance of Uint8Array'],
  [runtimeTensor('cpu', [4, 6], new BigInt64Array(24), 'int64'), {}, 'type must be float32, got "int64"'],
  [runtimeTensor('texture', [4, 6]), {}, 'location must be cpu or gpu-buffer, got "texture"'],
])('fromTensor refuses bad tensor %#', (tensor, options, message) =>
  expectKilnError(() => kiln.fromTensor(tensor, options), 'invalid-parameter', message),
);

test('a tensor that is disposed of, too large or out of reach is named', async () => {
  await expectKilnError(() => kiln.fromTensor(runtimeTensor('none', [4, 6])), 'disposed', 'fromTensor');
  await expectKilnError(() => kiln.fromTensor({ data, dims: [1e5, 1e5] }), 'too-large', 'maxPixels');
  await expectKilnError(() => kiln.fromTensor(runtimeTensor('gpu-buffer', [4, 6], {})), 'needs-gpu', 'fromTensor');
  await expectKilnError(() => kiln.fromPixels(noise(2, 2)).toGpuTensor(), 'needs-gpu', 'toGpuTensor');
});

describe('a tensor on the GPU', async () => {
  const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [0x1, 0x4, 0x8, 0x80];
  const engine = await plainEngine();
  const { device } = engine;

  function bufferOf(values) {
    const buffer = device.createBuffer({ size: values.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  }

  async function floatsIn(buffer) {
    const readable = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, readable, 0, buffer.size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(MAP_READ);
    return new Float32Array(readable.getMappedRange().slice(0));
  }

  test.each(TENSOR_FORMATS)('is written and read as %o', async (options) => {
    const pixels = noise(13, 5, { translucent: true });
    const wanted = hostTensor(pixels, options);
    const { gpuBuffer, ...rest } = await engine.fromPixels(pixels).toGpuTensor(options);
    expect(engine.lastProfile.bytesDownloaded).toBe(0);
    expect(rest).toEqual({ dataType: 'float32', dims: wanted.dims });
    expect([gpuBuffer.usage, gpuBuffer.size]).toEqual([
      STORAGE | COPY_SRC | COPY_DST,
      16 * Math.ceil(wanted.data.length / 4),
    ]);
    const written = (await floatsIn(gpuBuffer)).subarray(0, wanted.data.length);
    expect(largestGap(written, wanted.data)).toBeLessThan(1e-6 * Math.max(...wanted.data.map(Math.abs)));

    const image = engine.fromTensor(runtimeTensor('gpu-buffer', wanted.dims, bufferOf(wanted.data)), options);
    expectPixels(await image.pixels(), heldOf(pixels, options), FLOAT_ROUNDING);
    expect(engine.lastProfile.bytesUploaded).toBe(0);
  });

  test('holds a batch, which one run fills', async () => {
    const sources = [noise(3, 5), noiseOfChannels(1, 3, 5)];
    const into = bufferOf(new Float32Array(91).fill(77));
    const [first, second] = sources.map((pixels, index) => engine.fromPixels(pixels).toGpuTensor({ into, index }));
    const batch = (await engine.run({ first, second })).second;
    expect([batch.gpuBuffer === into, batch.dims]).toEqual([true, [2, 3, 5, 3]]);
    const wanted = sources.flatMap((pixels) => [...referenceTensor(pixels.rgba ?? pixels, {}).data]);
    expect(largestGap(await floatsIn(into), [...wanted, 77])).toBeLessThan(1e-6);
    expectPixels(await engine.fromTensor(batch, { index: 1 }).pixels(), heldOf(sources[1].rgba, {}), FLOAT_ROUNDING);
  });

  test('names a buffer that does not suit', async () => {
    const image = engine.fromPixels(noise(2, 2));
    const short = bufferOf(new Float32Array(11));
    const refused = (action, message) => expectKilnError(action, 'invalid-parameter', message);
    await refused(() => image.toGpuTensor({ into: short }), 'at least 48 bytes, got 44');
    await refused(() => image.toGpuTensor({ into: new Float32Array(12) }), 'a GPUBuffer');
    await refused(() => image.toGpuTensor({ index: 1 }), 'into must be the buffer of a batch');
    await refused(() => engine.fromTensor({ gpuBuffer: short, dims: [3, 2, 2] }), 'at least 48 bytes, got 44');
    await refused(() => engine.fromTensor({ gpuBuffer: short, dims: [2, 2], dataType: 'float16' }), 'float16');
    const unbindable = device.createBuffer({ size: 48, usage: COPY_DST });
    await refused(() => engine.fromTensor({ gpuBuffer: unbindable, dims: [2, 2] }), 'STORAGE');
    await expectKilnError(() => image.resize(4000).toGpuTensor(), 'too-large', '192000000 bytes');
    const late = engine.fromTensor({ gpuBuffer: short, dims: [2, 2] });
    short.destroy();
    await expectKilnError(() => late.pixels(), 'gpu-failed', /destroyed/);
  });
});

test('a letterbox gives its rounded scale and offset', () => {
  const box = kiln.fromPixels(flat(1000, 333, [0, 0, 0, 255])).letterbox({ width: 640, height: 640 });
  expect(box).toMatchObject({
    image: { width: 640, height: 640 },
    scale: { x: 0.64, y: 213 / 333 },
    offset: { x: 0, y: 213 },
    region: { x: 0, y: 213, width: 640, height: 213 },
  });
  expect([box.toSource([0, 213]), box.toSource([640, 426])]).toEqual([
    [0, 0],
    [1000, 333],
  ]);
});

describeBackends('a letterbox', (engine) => {
  test('maps each pixel back to the one that it shows', () => {
    const side = fc.integer({ min: 1, max: 40 });
    const options = fc.record({
      width: side,
      height: side,
      fit: fc.constantFrom(undefined, undefined, 'cover', 'fill', 'inside'),
      position: fc.constantFrom('center', 'top-left', 'right'),
      enlarge: fc.boolean(),
    });
    const check = async ([width, height, fitting]) => {
      const places = engine.fromPixels(paint(width, height, (x, y) => [x / 255, y / 255, 0, 1]));
      const { image, scale, offset, region, toSource } = places.letterbox({
        ...fitting,
        filter: 'nearest',
        background: 'blue',
      });
      const expected = generate(image, (x, y) => {
        const [u, v] = toSource([x + 0.5, y + 0.5]);
        expect(Math.hypot(u * scale.x + offset.x - x - 0.5, v * scale.y + offset.y - y - 0.5)).toBeLessThan(1e-9);
        const isInside = x >= region.x && x < region.x + region.width && y >= region.y && y < region.y + region.height;
        expect(u >= 0 && u < width && v >= 0 && v < height).toBe(isInside);
        return isInside ? [Math.floor(u) / 255, Math.floor(v) / 255, 0, 1] : [0, 0, 1, 1];
      });
      expectPixels(await image.pixels(), expected, { exact: true });
    };
    return checkProperty(fc.tuple(side, side, options), check, 30);
  });
});

test('a letterbox needs both sides', () =>
  expectKilnError(
    () => kiln.fromPixels(noise(2, 2)).letterbox({ width: 8 }),
    'invalid-parameter',
    'letterbox: height is missing',
  ));
