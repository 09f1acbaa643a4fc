import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../support/cli.js';
import { describeBackends, engineFor } from '../../support/engines.js';
import { flat, noise } from '../../support/images.js';
import {
  audioDigestOf,
  colorsOf,
  encoded,
  eventsOf,
  ffmpeg,
  flashAndBeep,
  numberedY4m,
  numberOf,
  numbersOf,
  streamsOf,
  TONE,
  timesOf,
  upTo,
} from '../../support/videos.js';
import { expectClose, watchedEngine } from './support.js';

const kiln = await engineFor('cpu');

async function saved(source, name, options) {
  const path = join(temporaryFolder(), name);
  await source.save(path, options);
  return path;
}

describeBackends('a chain', (engine) => {
  test.each([['a.mp4'], ['a.y4m']])(
    'is applied to every frame of %s, whose colours FFmpeg reads alike',
    async (name) => {
      const video = await engine.openVideo(numberedY4m(12));
      const tint = engine.fromPixels(flat(32, 16, [200, 40, 0, 255]));
      const path = await saved(
        video.map((image) => image.combine({ image: tint, mode: 'max' })),
        name,
      );
      expectClose(
        colorsOf(path).flat(),
        upTo(12).flatMap((i) => [200, Math.max(40, 8 * i), 8 * i]),
        4,
      );
    },
  );
});

test.each([
  ['a.mp4', undefined, 'h264'],
  ['a.MOV', 'hevc', 'hevc'],
  ['a.webm', undefined, 'vp9'],
  ['a.webm', 'av1', 'av1'],
  ['a.mkv', 'vp8', 'vp8'],
])('%s with the codec %s keeps its frames and times, and is tagged', async (name, codec, stored) => {
  const video = await kiln.openVideo(numberedY4m(12, { width: 64, height: 64, tags: 'F30000:1001' }));
  const path = await saved(video, name, { codec });
  expect(streamsOf(path).video).toMatchObject({ codec_name: stored, color_range: 'tv', color_primaries: 'bt709' });
  expect(numbersOf(path)).toEqual(upTo(12));
  expectClose(
    timesOf(path),
    upTo(12).map((i) => (1001 * i) / 30),
    0.51,
  );
});

test('Y4M with no steps comes out as it went in', async () => {
  for (const siting of ['left', 'center']) {
    const bytes = ffmpeg([
      ['-f lavfi -i testsrc=33x17:r=30000/1001:d=0.1 -pix_fmt yuv420p -f yuv4mpegpipe'],
      '-chroma_sample_location',
      siting,
      '-',
    ]);
    const result = Buffer.from(await (await kiln.openVideo(bytes)).encode('y4m'));
    expect(result.toString().split('\n')[0]).toBe(
      bytes
        .toString()
        .split('\n')[0]
        .replace(/ XYSCSS=\w+/, ''),
    );
    expect(result.subarray(result.indexOf('\n'))).toEqual(bytes.subarray(bytes.indexOf('\n')));
  }
});

test('quality and bitRate set the size, and the same work gives the same bytes', async () => {
  const frames = upTo(25).map((seed) => kiln.fromPixels(noise(64, 64, { seed })));
  const encode = (options) => kiln.fromFrames(frames, { delayMs: 40 }).encode('mp4', options);
  const [low, usual, high] = [await encode({ quality: 10 }), await encode(), await encode({ quality: 100 })];
  expect(2 * low.length < usual.length && usual.length < high.length).toBe(true);
  expectClose([(await encode({ bitRate: 200_000 })).length], [25_000], 10_000);
  expect(await encode()).toEqual(usual);
});

test.each([
  [10, [0, 3, 5, 8, 10]],
  [50, upTo(24).map((i) => i >> 1)],
  [0.1, [11]],
])('a frameRate of %d repeats or leaves out frames', async (frameRate, numbers) => {
  const progress = [];
  const path = await saved(await kiln.openVideo(numberedY4m(12)), 'a.mp4', {
    frameRate,
    onProgress: (it) => progress.push(it),
  });
  expect(numbersOf(path)).toEqual(numbers);
  expectClose(
    timesOf(path),
    numbers.map((_, i) => (1000 * i) / frameRate),
    0.01,
  );
  expect(progress.at(-1)).toEqual({ finished: 12, total: 12 });
});

test.each([
  ['mp4', { frameRate: 20 }],
  ['gif', {}],
])('frames that %s leaves out still count in the state of a step', async (format, options) => {
  const video = (await kiln.openVideo(numberedY4m(24, { tags: 'F240:1' }))).map((image) => image.blendFrames());
  const all = [];
  for await (const { image } of video.frames()) all.push((await image.pixels()).data[1]);
  const kept = format === 'gif' ? [0, 5, 10, 15, 20] : [3, 15];
  const levels = colorsOf(await saved(video, `a.${format}`, options)).map(([, green]) => green);
  expectClose(
    levels,
    kept.map((index) => all[index]),
    3,
  );
});

test('odd sides are made even where the codec needs it, with a warning', async () => {
  const { kiln, warnings } = await watchedEngine();
  const video = await kiln.openVideo(numberedY4m(12, { width: 33, height: 17 }));
  expect(streamsOf(await saved(video, 'a.webm')).video).toMatchObject({ width: 33, height: 17 });
  const path = await saved(video, 'a.mp4');
  expect(streamsOf(path).video).toMatchObject({ width: 34, height: 18 });
  expectClose(colorsOf(path, [33, 17]).at(-1), [88, 88, 88], 3);
  expect(warnings).toEqual(['h264 needs even sides, so 33×17 becomes 34×18, with its last column and row repeated']);
});

test.each([
  ['display-p3', 'smpte432', 'iec61966-2-1'],
  ['rec2020', 'bt2020', 'bt709'],
  ['rec2100-pq', 'bt2020', 'smpte2084'],
])('%s is tagged', async (colorSpace, primaries, transfer) => {
  const video = await (await watchedEngine()).kiln.openVideo(numberedY4m(1), { colorSpace });
  expect(streamsOf(await saved(video, 'a.mp4')).video).toMatchObject({
    color_primaries: primaries,
    color_transfer: transfer,
  });
});

test('a kept HDR space is tagged', async () => {
  const { kiln, warnings } = await watchedEngine();
  const video = await kiln.openVideo(numberedY4m(2), { colorSpace: 'rec2100-hlg' });
  const tags = { color_transfer: 'arib-std-b67', color_primaries: 'bt2020', color_space: 'bt2020nc' };
  expect(streamsOf(await saved(video, 'a.mp4')).video).toMatchObject(tags);
  expect(warnings).toEqual([expect.stringMatching(/8 bits/)]);
});

test.each([['mp4'], ['webm'], ['y4m']])('%s goes to a stream, in order', async (format) => {
  const [chunks, video] = [[], await kiln.openVideo(encoded('a.mkv', undefined, [TONE, ['-c:a libopus']]))];
  const stream = new WritableStream({
    write: (chunk) => void chunks.push(chunk),
    close: () => void chunks.push(Buffer.alloc(0)),
  });
  await video.save(stream, { format, mute: format === 'y4m' });
  const path = join(temporaryFolder(), 'out');
  writeFileSync(path, Buffer.concat(chunks));
  expect([numbersOf(path), chunks.at(-1).length]).toEqual([upTo(12), 0]);
  expect(streamsOf(path).audio).toHaveLength(format === 'y4m' ? 0 : 1);
});

test('a video may be saved over its own file', async () => {
  const path = encoded('a.mp4');
  await (await kiln.openVideo(path)).trim(200).save(path);
  expect(numbersOf(path)).toEqual(upTo(12, 5));
});

describe('sound', () => {
  test('that an edit list hides is not brought back by a container without one', async () => {
    const source = join(temporaryFolder(), 'cut.mp4');
    ffmpeg([['-ss 1 -i'], flashAndBeep('a.mp4'), ['-c copy'], source]);
    const path = await saved(await kiln.openVideo(source), 'b.mkv');
    const { flash, beep } = eventsOf(path);
    expectClose([flash, beep], [1000, 1000], 2);
    expectClose([ffmpeg(['-i', path, ['-ar 1000 -ac 1 -f s8 -']]).length], [2060], 60);
  });

  test('that outlasts the picture is cut by a trim too', async () => {
    const video = await kiln.openVideo(encoded('a.mp4', undefined, [['-f lavfi -i sine=d=3']]));
    expectClose([eventsOf(await saved(video.trim(0, 1000), 'b.mp4')).end], [1000], 30);
    expectClose([eventsOf(await saved(video.trim(0), 'b.mp4')).end], [3000], 30);
  });

  test.each([
    ['a.mp4', 'b.mp4'],
    ['a.mp4', 'b.mkv'],
    ['a.webm', 'b.webm'],
  ])('is copied from %s to %s, every track of it', async (from, to) => {
    const { kiln, warnings } = await watchedEngine();
    const path = encoded(from, undefined, [TONE, ['-map 0 -map 1 -map 1 -metadata:s:a:1 language=fra']]);
    const result = await saved(await kiln.openVideo(path), to);
    expect([audioDigestOf(result), warnings]).toEqual([audioDigestOf(path), []]);
    expect(streamsOf(result).audio[1].tags.language).toBe('fra');
  });

  test.each([
    ['a.mp4', [], 'b.mp4', []],
    ['a.mp4', [], 'b.mkv', []],
    ['a.webm', [], 'b.webm', []],
    ['a.webm', [], 'b.mp4', []],
    ['a.mp4', [], 'b.webm', [/webm cannot hold the aac sound of .*a\.mp4, so it is encoded again as opus/]],
    ['a.mov', [['-c:a pcm_s16le']], 'b.mp4', [/encoded again as aac/]],
    ['a.mkv', [['-output_ts_offset 5 -c:a libvorbis']], 'b.webm', []],
  ])('a beep and a flash still coincide after a trim, from %s %s to %s', async (from, args, to, said) => {
    const { kiln, warnings } = await watchedEngine();
    const source = flashAndBeep(from, args);
    const [video, before] = [await kiln.openVideo(source), eventsOf(source)];
    const { flash, beep, end } = eventsOf(await saved(video.trim(500).trim(730, 2000), to));
    expectClose([flash, beep - flash], [720, before.beep - before.flash], 2);
    expectClose([end], [1240], 50);
    expect(warnings).toEqual(said.map((it) => expect.stringMatching(it)));
  });

  test.each([
    ['picture', 'v'],
    ['sound', 'a'],
  ])('the %s may start late', async (_, late) => {
    const [source, path] = [flashAndBeep('a.mp4'), join(temporaryFolder(), 'late.mp4')];
    ffmpeg([
      '-i',
      source,
      ['-itsoffset 0.415 -i'],
      source,
      [`-map 1:${late} -map 0:${late === 'v' ? 'a' : 'v'} -c copy`],
      path,
    ]);
    const [before, after] = [eventsOf(path), eventsOf(await saved(await kiln.openVideo(path), 'b.mkv'))];
    expectClose([Math.abs(before.beep - before.flash), after.beep - after.flash], [415, before.beep - before.flash], 2);
  });

  test('is never dropped in silence', async () => {
    const { kiln, warnings } = await watchedEngine();
    const video = await kiln.openVideo(encoded('a.mp4', undefined, [TONE]));
    expect(streamsOf(await saved(video, 'b.mp4', { mute: true })).audio).toEqual([]);
    for (const format of ['y4m', 'gif']) await video.encode(format);
    await (await kiln.openVideo(encoded('a.mkv', undefined, [TONE, ['-c:a wmav2']]))).encode('mp4');
    const said = [/^y4m holds no sound/, /^gif holds no sound/, /"A_MS\/ACM" sound of .* is left out/];
    expect(warnings).toEqual(said.map((it) => expect.stringMatching(it)));
  });
});

describe('animations', () => {
  test.each([
    ['gif', 'F25:1', {}, upTo(12), 40],
    ['webp', 'F25:1', { frameRate: 12.5, repeats: 2 }, [0, 2, 4, 6, 8, 10], 80],
    ['gif', 'F100:1', {}, [0, 2, 4, 6, 8, 10], 20],
  ])('a video is saved as %s, from %s with %o', async (format, tags, options, numbers, delayMs) => {
    const video = await kiln.openVideo(numberedY4m(12, { tags }));
    const animation = await kiln.openAnimation(await saved(video, `a.${format}`, options));
    expect(animation).toMatchObject({ delaysMs: numbers.map(() => delayMs), repeats: options.repeats ?? Infinity });
    for (const [i, number] of numbers.entries()) expect(await numberOf((await animation.frame(i)).image)).toBe(number);
  });

  const grays = (delays) =>
    delays.map((delayMs, i) => ({ image: kiln.fromPixels(flat(16, 16, [8 * i, 8 * i, 8 * i, 255])), delayMs }));

  test('a GIF becomes a video that plays as it does', async () => {
    const animation = await kiln.openAnimation(await kiln.fromFrames(grays([50, 10, 300, 50])).encode('gif'));
    const path = await saved(animation, 'a.mp4');
    expect([numbersOf(path), timesOf(path), streamsOf(path).video.duration]).toEqual([
      upTo(4),
      [0, 50, 150, 450],
      '0.500000',
    ]);
  });

  test("stills from an iterator become one, at the caller's rate, over the background", async () => {
    function* stills() {
      yield* grays([10, 10]);
      yield kiln.fromPixels(flat(16, 16, [0, 0, 0, 0]));
    }
    const path = await saved(kiln.fromFrames(stills(), { delayMs: 10 }), 'a.webm', { background: 'white' });
    expect([numbersOf(path), timesOf(path)]).toEqual([
      [0, 1, 32],
      [0, 10, 20],
    ]);
  });

  test('Y4M repeats frames to keep uneven times, and says so', async () => {
    const { kiln: own, warnings } = await watchedEngine();
    const animation = await own.openAnimation(await kiln.fromFrames(grays([40, 120, 40])).encode('gif'));
    expect(numbersOf(await saved(animation, 'a.y4m', { quality: 5 }))).toEqual([0, 1, 1, 1, 2]);
    expect(warnings).toEqual([
      expect.stringMatching(/^quality is ignored/),
      expect.stringMatching(/to give 25 a second/),
    ]);
  });
});
