// Peak memory over 10,000 mixed requests against the peak over the first 1,000, on the host and on the device.
//
//   node bench/soak.mjs [--backend gpu|cpu] [--requests N]

import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import { seededRandom } from '../test/support/images.js';

const { values: options } = parseArgs({
  options: { backend: { type: 'string', default: 'auto' }, requests: { type: 'string', default: '10000' } },
});
const AT_ONCE = 20;
const GRAY = 120;

const random = seededRandom(1);
const between = (least, most) => least + Math.floor(random() * (most - least + 1));

async function withKept(image) {
  const kept = image.boxBlur(2).keep();
  return kept.saturate(2).pixels().finally(kept.dispose);
}

/** Each gives a grey level, which on a flat picture is known. */
const REQUESTS = [
  async (image) =>
    (
      await image
        .saturate(2 * random())
        .gaussianBlur(2 * random())
        .pixels()
    ).data[0],
  async (image) =>
    (
      await image
        .resize({ width: between(8, 300) })
        .equalize()
        .pixels()
    ).data[0],
  async (image) => (await image.histogram()).red.findIndex((count) => count > 0),
  async (image) => (await withKept(image)).data[0],
  async (image, kiln) => (await (await kiln.open(await image.flip('vertical').encode('png'))).pixels()).data[0],
  async (_, kiln) =>
    (
      await kiln
        .array(new Uint32Array(between(1, 50_000)).fill(GRAY))
        .sort()
        .read()
    )[0],
];

async function request(kiln) {
  const [width, height] = [between(16, 640), between(16, 480)];
  const image = kiln.fromPixels({ width, height, channels: 1, data: new Uint8Array(width * height).fill(GRAY) });
  assert.equal(await REQUESTS[between(0, REQUESTS.length - 1)](image, kiln), GRAY);
}

/** Gives an object whose `peak` is the most bytes that the device's buffers have held at once. */
function watchBuffers(device) {
  const usage = { bytes: 0, peak: 0 };
  const createBuffer = device?.createBuffer.bind(device);
  if (!device) return usage;
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    usage.bytes += descriptor.size;
    usage.peak = Math.max(usage.peak, usage.bytes);
    buffer.destroy = () => {
      usage.bytes -= descriptor.size;
      destroy();
    };
    return buffer;
  };
  return usage;
}

const kiln = await createEngine({ backend: options.backend });
const onDevice = watchBuffers(kiln.device);
const total = Number(options.requests);
const peaks = [];
for (const count of [total / 10, total - total / 10]) {
  let left = count;
  const client = async () => {
    while (left-- > 0) await request(kiln);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, client));
  peaks.push({ host: process.resourceUsage().maxRSS / 1024, device: onDevice.peak / 2 ** 20 });
}
for (const place of kiln.device ? ['host', 'device'] : ['host']) {
  const [few, many] = peaks.map((peak) => peak[place]);
  const figures = `${few.toFixed(0)} MiB after ${total / 10} requests, ${many.toFixed(0)} after ${total}`;
  console.log(`${kiln.description}, ${place}: ${figures}: ${(many / few).toFixed(2)} ×`);
}
await kiln.dispose();
