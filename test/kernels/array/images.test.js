import { expect, test } from 'vitest';
import { runningSums } from '../../reference/arrays.js';
import { describeEngines, expectElements, noise, noiseBelow } from './support.js';

const SAMPLES = {
  u8: (length) => Uint8ClampedArray.from(noiseBelow(256, length)),
  u16: (length) => Uint16Array.from(noiseBelow(65536, length)),
  f32: (length) => noise(Float32Array, length),
};

describeEngines(
  'images and arrays',
  (kiln) => {
    const imageOf = (format, width, height) => {
      const data = SAMPLES[format](4 * width * height);
      return { data, image: kiln.fromPixels({ width, height, data }) };
    };

    test.for(Object.keys(SAMPLES))('%s pixels go to an array and back unchanged', async (format) => {
      for (const [width, height] of [
        [1, 1],
        [8, 3],
        [263, 251],
      ]) {
        const { data, image } = imageOf(format, width, height);
        const array = image.toArray();
        const got = await kiln.run({ array, pixels: array.toImage({ width, height, format }) });
        expectElements(got.array, format === 'f32' ? data : Uint32Array.from(data));
        expectElements(got.pixels.data, data);
      }
    });

    test('one channel becomes an array, and an array a grey picture', async () => {
      const { data, image } = imageOf('u8', 7, 5);
      const green = image.toArray({ channels: 'green' });
      const greens = Uint32Array.from(data.filter((_, i) => i % 4 === 1));
      expectElements(await green.read(), greens);
      const picture = await green.toImage({ width: 5, height: 7 }).pixels();
      expect([...picture.data]).toEqual([...greens].flatMap((level) => [level, level, level, 255]));
    });

    test('luma comes as levels or as floats', async () => {
      const image = kiln.fromPixels({ width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 255, 255, 9) });
      expect([...(await image.toArray({ channels: 'luma' }).read())]).toEqual([76, 179]);
      const floats = await image.toArray({ channels: 'luma', format: 'f32' }).read();
      expect([...floats]).toEqual([expect.closeTo(0.299, 6), expect.closeTo(0.701, 6)]);
    });

    test('packed pixels can be moved whole, and those that compact dropped come out transparent', async () => {
      const { data, image } = imageOf('u8', 3, 2);
      const kept = image.toArray({ channels: 'packed' }).compact(kiln.array(Uint32Array.of(0, 1, 1, 0, 0, 1)));
      const picture = await kept.toImage({ width: 3, height: 2, channels: 'packed' }).pixels();
      expect([...picture.data]).toEqual([...data.subarray(4, 12), ...data.subarray(20), ...Array(12).fill(0)]);
    });

    test('levels outside the format are clamped', async () => {
      const picture = await kiln
        .array(Int32Array.of(-5, 300, 7, 255))
        .toImage({ width: 1, height: 1 })
        .pixels();
      expect([...picture.data]).toEqual([0, 255, 7, 255]);
    });

    test("an image's histogram feeds a scan in the same request, and is counted once", async () => {
      const histogram = imageOf('u8', 40, 30).image.histogram({ channels: ['red'] });
      const { counts, below } = await kiln.run({ counts: histogram, below: histogram.toArray().scan() });
      expectElements(below, runningSums(counts.red).subarray(0, -1));
      expect(kiln.lastProfile.passes.map(({ name }) => name)).toEqual(['histogram', 'scan']);
    });

    test("an image's statistics come as an array", async () => {
      const image = kiln.fromPixels({ width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 51, 0, 102, 255) });
      const wanted = [0.2, 0, 0, 1, 1, 0, 0.4, 1, 0.6, 0, 0.2, 1, 0.4, 0, 0.2, 0];
      expect([...(await image.stats().toArray().read())]).toEqual(wanted.map((value) => expect.closeTo(value, 5)));
    });
  },
  ['cpu', 'plain'],
);
