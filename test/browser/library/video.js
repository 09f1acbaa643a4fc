import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectClose } from '../../api/video/support.js';
import { temporaryFolder } from '../../support/cli.js';
import {
  audioDigestOf,
  colorsOf,
  encoded,
  eventsOf,
  ffmpeg,
  flashAndBeep,
  numberedY4m,
  streamsOf,
  TONE,
  timesOf,
  upTo,
} from '../../support/videos.js';

export function testVideo({ open }) {
  /** Runs `work` in the page on a file's bytes, and gives the path of what it downloads. */
  async function downloaded(source, work, ...values) {
    const page = await open();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.evaluate(work, [[...readFileSync(source)], ...values]),
    ]);
    const path = join(temporaryFolder(), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  test.each([['a.mp4'], ['a.webm']])(
    '%s is filtered and saved with its sound, and FFmpeg reads the result',
    async (name) => {
      // It has no tags, and is small, so its matrix is BT.601's.
      const source = encoded(name, numberedY4m(12, { width: 64, height: 48 }), [
        TONE,
        ['-vf lutyuv=y=val+60:u=110:v=160'],
      ]);
      const path = await downloaded(
        source,
        async ([bytes, name]) => {
          const video = await kiln.openVideo(new File([Uint8Array.from(bytes)], name));
          await video.map((image) => image.invert()).save(name, { bitRate: 1e6 });
        },
        name,
      );
      expectClose(
        colorsOf(path).flat(),
        colorsOf(source)
          .flat()
          .map((level) => 255 - level),
        5,
      );
      expect(streamsOf(path).video).toMatchObject({ width: 64, height: 48, color_space: 'bt709' });
      expectClose(
        timesOf(path).map((time, _, [first]) => time - first),
        upTo(12).map((i) => 40 * i),
        0.01,
      );
      expect(audioDigestOf(path)).toBe(audioDigestOf(source));
    },
  );

  test.each([['b.mp4'], ['b.webm']])('a beep and a flash still coincide after a trim, in %s', async (name) => {
    const path = await downloaded(
      flashAndBeep('a.mp4'),
      async ([bytes, name]) => {
        await (await kiln.openVideo(Uint8Array.from(bytes))).trim(1200, 2600).save(name);
      },
      name,
    );
    const { flash, beep } = eventsOf(path);
    expectClose([flash, beep], [800, 800], 8);
  });

  test('a WebM keeps its transparency', async () => {
    const picture = 'color=0xe08020:64x32:d=0.04,format=rgba,colorchannelmixer=aa=0.8,format=yuva420p';
    const page = await open({ pages: { '/a.webm': ffmpeg([['-f lavfi -i'], picture, ['-f webm -']]) } });
    const color = await page.evaluate(async () => {
      const { image } = await (await kiln.openVideo('a.webm')).frameAt(0);
      return [...(await image.pixels()).data.subarray(0, 4)];
    });
    expectClose(color, [0xe0, 0x80, 0x20, 204], 3);
  });

  test('a clip opens by its URL, and Y4M loads no Mediabunny', async () => {
    const pages = { '/a.y4m': numberedY4m(12), '/a.mp4': readFileSync(encoded('a.mp4')) };
    pages['/hevc.mp4'] = ffmpeg([
      ['-f lavfi -i color=s=64x64:d=0.04 -c:v libx265 -x265-params log-level=none -f ismv -'],
    ]);
    const page = await open({ pages });
    const levelAt = (url) =>
      page.evaluate(
        async (url) => (await (await (await kiln.openVideo(url)).frameAt(200)).image.pixels()).data[0],
        url,
      );
    const hasLoadedIt = () => page.requested.some((path) => path.includes('mediabunny'));
    expectClose([await levelAt('a.y4m')], [40], 1);
    expect(hasLoadedIt()).toBe(false);
    expectClose([await levelAt('a.mp4')], [40], 2);
    expect(hasLoadedIt()).toBe(true);
    const failure = await page.evaluate(() => {
      VideoDecoder.isConfigSupported = async () => ({ supported: false });
      return failureOf(kiln.openVideo('hevc.mp4'));
    });
    expect(failure).toMatch(/^KilnError unsupported-format hevc.mp4 has the codec hevc/);
  });
}
