import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../support/cli.js';
import { describeBackends, engineFor } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { encoded, ffmpeg, numberedY4m, numberOf, streamsOf, TONE, upTo } from '../../support/videos.js';
import { expectClose, played, watchedEngine } from './support.js';

const kiln = await engineFor('cpu');
const EVEN = upTo(12).map((i) => 40 * i);

async function colorAt(image, x, y) {
  const { width, data } = await image.pixels({ format: 'u8' });
  return [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
}

/** One frame, orange in its top left quarter and blue elsewhere. */
function quartered(name, filter, args = []) {
  const path = join(temporaryFolder(), name);
  const picture = 'color=0x2040c0:64x32:d=0.04,format=rgb24,drawbox=0:0:32:16:0xe08020:t=fill';
  ffmpeg([['-f lavfi -i'], `${picture},${filter}`, ...args, path]);
  return path;
}
const [ORANGE, BLUE] = [
  [0xe0, 0x80, 0x20, 255],
  [0x20, 0x40, 0xc0, 255],
];

test.each([
  ['a.mp4', ['-bf 3 -g 5']],
  ['a.mov', ['-c:v libx265 -x265-params log-level=none:keyint=5:min-keyint=5']],
  ['a.webm', ['-g 5']],
  ['a.mkv', ['-g 5 -output_ts_offset 7']],
  ['fragments.mp4', ['-g 5 -movflags frag_keyframe+empty_moov']],
  ['a.y4m', ['-pix_fmt yuv420p']],
])('%s plays every frame once, seeks and trims', async (name, args) => {
  const video = await kiln.openVideo(encoded(name, numberedY4m(12, { width: 64, height: 64 }), [args]));
  expect(video).toMatchObject({
    width: 64,
    height: 64,
    frameCount: 12,
    frameRate: 25,
    durationMs: 480,
    hasAudio: false,
  });
  expect(await played(video)).toEqual({ numbers: upTo(12), indices: upTo(12), times: EVEN });
  for (const [timeMs, index] of [
    [480, 11],
    [0, 0],
    [279.9, 6],
    [280, 7],
    [160, 4],
  ]) {
    const { image, ...timing } = await video.frameAt(timeMs);
    expect([await numberOf(image), timing]).toEqual([index, { index, timeMs: 40 * index, delayMs: 40 }]);
  }
  expect(await played(video.trim(130, 400))).toEqual({
    numbers: upTo(10, 4),
    indices: upTo(6),
    times: EVEN.slice(0, 6),
  });
  expect(video.warnings).toEqual([]);
});

test('frames that an edit list hides are not shown', async () => {
  const cut = join(temporaryFolder(), 'cut.mp4');
  ffmpeg([['-ss 0.12 -i'], encoded('a.mp4'), ['-c copy'], cut]);
  expect(await played(await kiln.openVideo(cut))).toMatchObject({ numbers: upTo(12, 3), times: EVEN.slice(0, 9) });
});

test.each([[24000 / 1001], [30000 / 1001], [60]])(
  "a rate of %d survives Matroska's whole milliseconds",
  async (rate) => {
    const y4m = numberedY4m(90, { tags: `F${Math.round(1001 * rate)}:1001` });
    expect((await kiln.openVideo(encoded('a.mkv', y4m))).frameRate).toBeCloseTo(rate, 9);
  },
);

test('a long frame is cut exactly, and the frames round it keep their times', async () => {
  const paused = ['-vf setpts=(N+if(gt(N\\,5)\\,50\\,0))/25/TB -vsync vfr -bf 0'];
  const video = await kiln.openVideo(encoded('a.mp4', undefined, [paused]));
  expect((await played(video)).times).toEqual(EVEN.map((time, i) => (i > 5 ? time + 2000 : time)));
  expect(video.frameRate).toBe(25);
  expect(await played(video.trim(1000, 2300))).toMatchObject({ numbers: [5, 6, 7], times: [0, 1240, 1280] });
  expect(video.trim(500, 1500)).toMatchObject({ frameCount: 1, durationMs: 1000 });
});

test('a trim has the frames that start within it, or else the one on show', async () => {
  const video = await kiln.openVideo(numberedY4m(12));
  await checkProperty(
    fc.tuple(fc.nat(479), fc.integer({ min: 1, max: 600 })),
    async ([start, length]) => {
      const within = upTo(12).filter((i) => 40 * i >= start && 40 * i < start + length);
      const part = video.trim(start, start + length);
      expect((await played(part)).numbers).toEqual(within.length > 0 ? within : [Math.floor(start / 40)]);
      expect((await played(part.trim(0))).numbers).toEqual((await played(part)).numbers);
    },
    60,
  );
});

test('map is lazy, knows its size, and tells the chain the time since the last trim', async () => {
  const calls = [];
  const video = (await kiln.openVideo(numberedY4m(12))).trim(80).map((image, frame) => {
    calls.push(frame);
    return image.resize({ width: 8 });
  });
  expect(calls).toEqual([]);
  expect(await numberOf((await video.trim(200).frameAt(40)).image)).toBe(8);
  expect([video.width, video.height, calls]).toEqual([8, 4, [{ index: 6, timeMs: 240, delayMs: 40 }]]);
});

test('frames stay valid after later ones, and after the caller has reused its bytes', async () => {
  const bytes = readFileSync(encoded('a.mp4'));
  const video = await kiln.openVideo(bytes);
  bytes.fill(0);
  const kept = [];
  for await (const { image } of video.frames()) kept.push(image);
  expect(await Promise.all(kept.map(numberOf))).toEqual(upTo(12));
});

test.each([[1], [7], [10_000]])('Y4M comes through a pipe in pieces of %d bytes, once', async (size) => {
  const bytes = numberedY4m(6, { width: 5, height: 3 });
  const pieces = upTo(Math.ceil(bytes.length / size)).map((i) => bytes.subarray(i * size, (i + 1) * size));
  const video = await kiln.openVideo(size === 7 ? Readable.toWeb(Readable.from(pieces)) : Readable.from(pieces));
  expect(video).toMatchObject({ width: 5, height: 3, frameRate: 25, durationMs: Infinity, frameCount: Infinity });
  expect(await played(video.trim(80))).toMatchObject({ numbers: [2, 3, 4, 5], times: [0, 40, 80, 120] });
  await expectKilnError(() => played(video), 'read-failed', 'only once');
});

test('a container comes through a pipe too', async () => {
  const video = await kiln.openVideo(Readable.from([readFileSync(encoded('a.mp4', undefined, [TONE]))]));
  expect([video.hasAudio, (await played(video)).numbers]).toEqual([true, upTo(12)]);
});

describeBackends('colours and shapes', (engine) => {
  const scaled = (matrix, range, format) => `scale=out_color_matrix=${matrix}:out_range=${range},format=${format}`;
  test.each([
    ['untagged.mp4', scaled('bt601', 'tv', 'yuv420p'), [], 'u8'],
    ['709.mp4', scaled('bt709', 'tv', 'yuv422p'), [['-colorspace bt709']], 'u8'],
    ['full.mkv', scaled('bt709', 'pc', 'yuv444p10le'), [['-colorspace bt709 -color_range pc']], 'u16'],
    ['twelve.webm', scaled('bt709', 'tv', 'yuv420p12le'), [['-colorspace bt709']], 'u16'],
    ['rgb.mkv', 'format=rgb24', [['-c:v libx264rgb']], 'u8'],
    ['full.y4m', scaled('bt601', 'pc', 'yuv422p'), [['-color_range pc']], 'u8'],
    ['ten.y4m', scaled('bt601', 'tv', 'yuv420p10le'), [['-strict -1']], 'u16'],
  ])('%s', async (name, filter, args, format) => {
    const { image } = await (await engine.openVideo(quartered(name, filter, args))).frameAt(0);
    expect(image.format).toBe(format);
    expectClose([...(await colorAt(image, 8, 6)), ...(await colorAt(image, 50, 26))], [...ORANGE, ...BLUE], 4);
  });

  test("a phone's turn and wide pixels are undone", async () => {
    const turned = join(temporaryFolder(), 'turned.mp4');
    const file = readFileSync(quartered('a.mp4', 'format=yuv420p,setsar=2'));
    // The track's matrix, for a quarter turn clockwise.
    const matrix = file.indexOf('tkhd') + 44;
    for (const [i, value] of [0, 1, 0, -1, 0].entries()) file.writeInt32BE(value * 2 ** 16, matrix + 4 * i);
    writeFileSync(turned, file);
    const video = await engine.openVideo(turned);
    const { image } = await video.frameAt(0);
    expect([video.width, video.height, image.width, image.height]).toEqual([32, 128, 32, 128]);
    expectClose([...(await colorAt(image, 26, 50)), ...(await colorAt(image, 6, 50))], [...ORANGE, ...BLUE], 4);
  });
});

test('grey Y4M opens', async () => {
  const gray = await kiln.openVideo(encoded('a.y4m', undefined, [['-pix_fmt gray']]));
  expect((await played(gray)).numbers).toEqual(upTo(12));
});

test.each([
  ['vp9.webm', '-pix_fmt yuva420p', 'u8'],
  ['vp8.webm', '-pix_fmt yuva420p -c:v libvpx -auto-alt-ref 0', 'u8'],
  ['prores.mov', '-pix_fmt yuva444p10le -c:v prores_ks -profile:v 4', 'u16'],
])('%s keeps its transparency, and its untagged colours', async (name, args, format) => {
  const filter = "format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='if(lt(X,32),200,60)'";
  const { image } = await (await kiln.openVideo(quartered(name, filter, [[args]]))).frameAt(0);
  expect(image.format).toBe(format);
  expectClose(await colorAt(image, 8, 6), ORANGE.with(3, 200), 3);
  expectClose(await colorAt(image, 56, 26), BLUE.with(3, 60), 3);
});

test("an edit list's end hides the frames and the sound after it, and further cuts are warned of", async () => {
  const { kiln, warnings } = await watchedEngine();
  const editedTo = (args, edit) => {
    const bytes = readFileSync(encoded('a.mov', undefined, args));
    // The picture's list comes first, and its edits follow a version and a count.
    edit(bytes.subarray(bytes.indexOf('elst') + 12));
    return kiln.openVideo(bytes);
  };
  const video = await editedTo([TONE, ['-bf 3']], (edits) => edits.writeUInt32BE(200));
  expect([video.durationMs, (await played(video)).numbers, warnings]).toEqual([200, upTo(5), []]);
  const path = join(temporaryFolder(), 'b.mp4');
  await video.save(path);
  expectClose([1000 * streamsOf(path).audio[0].duration], [200], 25);

  // A late start is written as a pause, which becomes a part of its own.
  await editedTo([['-output_ts_offset 1']], (edits) => edits.writeUInt32BE(0, 4));
  expect(warnings).toEqual([expect.stringMatching(/cuts in its edit list/)]);
});

test('HLG is tone-mapped, unless its space is kept', async () => {
  const tags = ['-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc'];
  const path = quartered(
    'a.mov',
    `drawbox=0:0:32:16:0xbfbfbf:t=fill,scale=out_color_matrix=bt2020,format=yuv420p10le`,
    [tags],
  );
  const kept = (await (await kiln.openVideo(path, { colorSpace: 'keep' })).frameAt(0)).image;
  const shown = (await (await kiln.openVideo(path)).frameAt(0)).image;
  expect([kept.colorSpace, shown.colorSpace]).toEqual(['rec2100-hlg', 'srgb']);
  expectClose(await colorAt(kept, 50, 26), BLUE, 4);
  for (const place of [
    [8, 6],
    [50, 26],
  ]) {
    expectClose(await colorAt(shown, ...place), await colorAt(kept.convert({ colorSpace: 'srgb' }), ...place), 1);
  }
});

test('frames of another size are fitted into the first, with a warning', async () => {
  const { kiln, warnings } = await watchedEngine();
  const parts = [64, 32].map((width) => ffmpeg([['-i - -f h264 -bf 0 -']], numberedY4m(6, { width, height: 32 })));
  const path = join(temporaryFolder(), 'a.mkv');
  ffmpeg([['-f h264 -r 25 -i - -c copy'], path], Buffer.concat(parts));
  const video = await kiln.openVideo(path);
  const frames = [];
  for await (const { image } of video.frames()) frames.push(image);
  expect(frames.map(({ width, height }) => [width, height])).toEqual(Array(12).fill([64, 32]));
  expectClose([(await colorAt(frames[11], 32, 16))[1], (await colorAt(frames[11], 4, 16))[1]], [40, 0], 3);
  expect(warnings).toEqual([expect.stringMatching(/a\.mkv changes its size midway.*64×32/)]);
});
