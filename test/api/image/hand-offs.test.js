import { expect, test } from 'vitest';
import { fromPixels } from '../../reference/image.js';
import { saturate } from '../../reference/operations/color.js';
import { engineFor, plainEngine } from '../../support/engines.js';
import { expectKilnError, expectPixels } from '../../support/expectations.js';
import { FORMATS, noise } from '../../support/images.js';

const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [0x1, 0x4, 0x8, 0x80];
const EVERY_TEXTURE_USE = 0x17;
const kiln = await plainEngine();
const { device } = kiln;

async function readBack(size, copy) {
  const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  copy(encoder, readable);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(MAP_READ);
  return new Uint8Array(readable.getMappedRange().slice(0));
}

/** Rows `pitch` bytes apart, with a marker in the bytes round them. */
function spaced({ height, data }, offset, pitch) {
  const bytes = new Uint8Array(offset + height * pitch).fill(77);
  const rowBytes = data.byteLength / height;
  for (let y = 0; y < height; y++) bytes.set(new Uint8Array(data.buffer, y * rowBytes, rowBytes), offset + y * pitch);
  return bytes;
}

test.each(FORMATS)("a caller's buffer of %s is read and written in place", async (format) => {
  const source = noise(13, 5, { format, translucent: true });
  const layout = { offset: 12, bytesPerRow: 220 };
  const bytes = spaced(source, 12, 220);
  const [input, output] = [0, 1].map(() =>
    device.createBuffer({ size: bytes.length, usage: STORAGE | COPY_SRC | COPY_DST }),
  );
  device.queue.writeBuffer(input, 0, bytes);
  device.queue.writeBuffer(output, 0, bytes.slice().fill(77));

  const image = kiln.fromGpuBuffer({ buffer: input, width: 13, height: 5, format, ...layout });
  await image.toGpuBuffer(output, layout);
  expect(kiln.lastProfile).toMatchObject({ bytesUploaded: 0, bytesDownloaded: 0 });
  expect(
    await readBack(bytes.length, (encoder, to) => encoder.copyBufferToBuffer(output, 0, to, 0, bytes.length)),
  ).toEqual(bytes);
  expectPixels(await image.saturate(2).pixels(), saturate.reference(fromPixels(source), { amount: 2 }));
});

test.each([
  ['rgba8unorm', 'u8', [0, 1, 2, 3]],
  ['bgra8unorm-srgb', 'u8', [2, 1, 0, 3]],
  ['rgba32float', 'f32', [0, 1, 2, 3]],
])('a %s texture holds the same values as its image', async (textureFormat, format, order) => {
  const source = noise(15, 7, { format, translucent: true });
  const stored = { ...source, data: source.data.map((_, i) => source.data[(i & ~3) + order[i % 4]]) };
  const [input, output] = [0, 1].map(() =>
    device.createTexture({ size: [15, 7], format: textureFormat, usage: EVERY_TEXTURE_USE }),
  );
  device.queue.writeTexture({ texture: input }, spaced(stored, 0, 256), { bytesPerRow: 256 }, [15, 7]);

  const image = kiln.fromGpuTexture(input);
  expect(await image.pixels()).toEqual(source);
  await image.toGpuTexture(output);
  expect(kiln.lastProfile).toMatchObject({ bytesUploaded: 0, bytesDownloaded: 0 });
  const written = await readBack(7 * 256, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture: output }, { buffer, bytesPerRow: 256 }, [15, 7]),
  );
  const rowBytes = source.data.byteLength / 7;
  expect(written.filter((_, i) => i % 256 < rowBytes)).toEqual(new Uint8Array(stored.data.buffer));
});

test('a buffer or texture that does not suit is named', async () => {
  const image = kiln.fromPixels(noise(4, 4));
  const buffer = device.createBuffer({ size: 60, usage: STORAGE });
  const texture = (changes) =>
    device.createTexture({ size: [4, 4], format: 'rgba8unorm', usage: EVERY_TEXTURE_USE, ...changes });
  const refused = (action, ...parts) => expectKilnError(action, 'invalid-parameter', ...parts);
  await refused(() => image.toGpuBuffer(buffer), 'at least 64 bytes, got 60');
  await refused(() => image.toGpuBuffer(device.createBuffer({ size: 64, usage: COPY_DST })), 'STORAGE');
  await refused(() => image.toGpuBuffer(new Uint8Array(64)), 'a GPUBuffer');
  await refused(() => kiln.fromGpuBuffer({ buffer, width: 2, height: 2, bytesPerRow: 4 }), 'bytesPerRow');
  await refused(() => image.toGpuTexture(texture({ size: [4, 5] })), '4×4, got "4×5"');
  await refused(() => kiln.fromGpuTexture(texture({ format: 'r8unorm' })), 'r8unorm');
  await refused(() => kiln.fromGpuTexture(texture({ usage: 0x2 })), 'TEXTURE_BINDING');
  const cpu = await engineFor('cpu');
  await expectKilnError(() => cpu.fromGpuTexture(texture()), 'needs-gpu', 'fromGpuTexture');
});

test('a destroyed buffer is an error, and not a black picture', async () => {
  const buffer = device.createBuffer({ size: 64, usage: STORAGE });
  buffer.destroy();
  await expectKilnError(() => kiln.fromGpuBuffer({ buffer, width: 4, height: 4 }).pixels(), 'gpu-failed', /destroyed/);
});
