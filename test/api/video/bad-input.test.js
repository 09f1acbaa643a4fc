import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { VideoSample } from 'mediabunny';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unlessAborted } from '../../../src/core/async/abort.ts';
import { temporaryFolder } from '../../support/cli.js';
import { engineFor } from '../../support/engines.js';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { filesIn, folderWith, grayFile } from '../../support/folders.js';
import { encoded, ffmpeg, numberedY4m, TONE, upTo } from '../../support/videos.js';
import { played, watchedEngine } from './support.js';

const kiln = await engineFor('cpu');
const text = (it) => Buffer.from(it, 'latin1');

test.each([
  [text(''), 'damaged-file', 'is empty'],
  [grayFile(1), 'unsupported-format', 'PPM, which is for open'],
  [text('RIFF....AVI LIST'), 'unsupported-format', 'is an AVI video: expected MP4'],
  [text('G@\x11\x10'), 'unsupported-format', 'in an unknown format'],
  [text('YUV4MPEG2 W2 H2\n'), 'damaged-file', 'a frame'],
  [text('YUV4MPEG2 W-2 H2\nFRAME\n123456'), 'damaged-file', '"-2"'],
  [text('YUV4MPEG2 W2 H2 Ffast\nFRAME\n123456'), 'damaged-file', '"fast"'],
  [text('YUV4MPEG2 W2 H2 Cconstructor\nFRAME\n123456'), 'unsupported-format', '"constructor"'],
  [text('YUV4MPEG2 W9999 H9999\nFRAME\n123456'), 'damaged-file', 'not whole'],
  [text('YUV4MPEG2 W99999 H99999\nFRAME\n123456'), 'too-large', 'maxPixels'],
  [text('YUV4MPEG2 W2 H2 A999999999:1\nFRAME\n123456'), 'too-large', 'maxPixels'],
  [text('YUV4MPEG2 W2 H2 F1:999999999\nFRAME\n123456'), 'too-large', 'maxDurationMs'],
  [text('\0\0\0\x10ftypisom\0\0\0\0'), 'damaged-file', 'the data'],
  [7, 'invalid-parameter', 'a path, bytes, a Blob or a stream'],
  ['no such.mp4', 'file-not-found', 'no such.mp4'],
  [Readable.from(['text']), 'read-failed', 'must give bytes'],
])('openVideo refuses source %#', (source, code, part) => expectKilnError(() => kiln.openVideo(source), code, part));

test('a file of sound alone, and a codec that cannot be decoded, are named', async () => {
  const song = join(temporaryFolder(), 'song.mp4');
  ffmpeg([TONE, song]);
  await expectKilnError(() => kiln.openVideo(song), 'unsupported-format', 'song.mp4 has no video track');
  await expectKilnError(
    () => kiln.openVideo(encoded('a.mp4', undefined, [['-c:v mpeg4']])),
    'unsupported-format',
    'mp4v',
  );
  await expectKilnError(() => kiln.open(song), 'unsupported-format', 'openVideo');
});

test.each([
  ['a.mp4', ['-movflags faststart']],
  ['a.mp4', ['-movflags frag_keyframe+empty_moov']],
  ['a.mkv', ['-cues_to_front 1']],
  ['a.y4m', ['-an']],
])('%s (%s) that is cut off is refused, or with partial plays what there is', async (name, args) => {
  const { kiln, warnings } = await watchedEngine();
  const whole = readFileSync(encoded(name, numberedY4m(30), [['-g 1'], args]));
  const cut = whole.subarray(0, Math.floor(0.8 * whole.length));
  await expectKilnError(() => kiln.openVideo(cut), 'damaged-file', 'cut off', 'partial');
  const video = await kiln.openVideo(cut, { partial: true });
  expect(video.frameCount).toBeLessThan(30);
  expect((await played(video)).numbers).toEqual(upTo(video.frameCount));
  expect(warnings).toEqual([expect.stringMatching('cut off')]);
});

test('a pipe that is cut off leaves no output, and the old file as it was', async () => {
  const folder = folderWith({ 'out.mp4': 'old' });
  const video = await kiln.openVideo(Readable.from([numberedY4m(12).subarray(0, -9)]));
  await expectKilnError(() => video.save(join(folder, 'out.mp4')), 'damaged-file', 'frame 11');
  expect([filesIn(folder), readFileSync(join(folder, 'out.mp4'), 'utf8')]).toEqual([['out.mp4'], 'old']);
});

test('limits hold for files and for pipes', async () => {
  const path = encoded('a.mp4');
  const piped = async (options, engine = kiln) =>
    played(await engine.openVideo(Readable.from([numberedY4m(12)]), options));
  for (const [name, limit] of Object.entries({ maxDurationMs: 480, maxTotalPixels: 12 * 32 * 16 })) {
    await Promise.all([kiln.openVideo(path, { [name]: limit }), piped({ [name]: limit })]);
    await expectKilnError(() => kiln.openVideo(path, { [name]: limit - 1 }), 'too-large', name);
    await expectKilnError(() => piped({ [name]: limit - 1 }), 'too-large', name);
  }
  for (const name of ['maxPixels', 'maxFileBytes']) {
    const { kiln: limited } = await watchedEngine({ [name]: 500 });
    await expectKilnError(() => limited.openVideo(path), 'too-large', name);
    await expectKilnError(() => piped({}, limited), 'too-large', name);
  }
});

test('an index of four billion frames in a tiny file is refused', async () => {
  const huge = (file, ...places) => {
    for (const [box, offset, value = 0xfffffff0] of places) file.writeUInt32BE(value, file.indexOf(box) + offset);
    return file;
  };
  const plain = huge(
    readFileSync(encoded('a.mp4', undefined, [['-bf 0']])),
    ['stts', 12],
    ['stsc', 16],
    ['stsz', 8, 1],
    ['stsz', 12],
  );
  await expectKilnError(() => kiln.openVideo(plain), 'damaged-file');
  // With no flags, a run of frames takes no bytes for each.
  const fragments = huge(
    readFileSync(encoded('a.mp4', undefined, [['-movflags empty_moov']])),
    ['trun', 4, 1],
    ['trun', 8],
  );
  await expectKilnError(() => kiln.openVideo(fragments), 'damaged-file', 'more than it can hold');
});

test.each([['a.mp4'], ['a.webm']])('%s with bytes changed is converted, or refused in good order', async (name) => {
  const { kiln } = await watchedEngine();
  const whole = readFileSync(encoded(name, numberedY4m(6), [TONE, ['-t 0.1']]));
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 12 });
  await checkProperty(
    changes,
    async (edits) => {
      const file = Buffer.from(whole);
      for (const [at, value] of edits) file[at] = value;
      const outcome = await kiln
        .openVideo(file)
        .then((video) => video.encode('mkv'))
        .catch((error) => error);
      if (!(outcome instanceof Uint8Array))
        expect(outcome.code).toMatch(/^(damaged-file|unsupported-format|too-large)$/);
    },
    40,
  );
});

test('a file that changes after it was opened is not mixed up with its successor', async () => {
  const path = encoded('a.y4m');
  const video = await kiln.openVideo(path);
  writeFileSync(path, numberedY4m(3));
  await expectKilnError(() => played(video), 'read-failed', 'has changed');
});

/** Counts the frames that have been made and not closed. */
function watchSamples() {
  const open = new Set();
  const { setTimestamp, clone, close } = VideoSample.prototype;
  const spies = [
    // Mediabunny calls this on every frame that it decodes.
    vi.spyOn(VideoSample.prototype, 'setTimestamp').mockImplementation(function (time) {
      return open.add(this) && setTimestamp.call(this, time);
    }),
    vi.spyOn(VideoSample.prototype, 'clone').mockImplementation(function () {
      const copy = clone.call(this);
      return open.add(this).add(copy) && copy;
    }),
    vi.spyOn(VideoSample.prototype, 'close').mockImplementation(function () {
      open.delete(this);
      close.call(this);
    }),
  ];
  onTestFinished(() => spies.map((spy) => spy.mockRestore()));
  return { open, closed: spies[2] };
}

const FAULT = new TypeError('a fault in the chain');

test.each([
  [
    'an abort',
    (video, path) => {
      const stop = new AbortController();
      return video.save(path, { signal: stop.signal, onProgress: ({ finished }) => finished === 9 && stop.abort() });
    },
    { code: 'aborted' },
  ],
  [
    'a chain that throws',
    (video, path) =>
      video
        .map((image, { index }) => {
          if (index === 9) throw FAULT;
          return image;
        })
        .save(path),
    FAULT,
  ],
  [
    'a size that changes',
    (video, path) => video.map((image, { index }) => image.resize({ width: index < 9 ? 8 : 16 })).save(path),
    { code: 'invalid-parameter' },
  ],
  [
    'a full disk',
    (video) => video.save('/dev/full', { format: 'mp4' }),
    { code: 'write-failed', message: expect.stringMatching('disk is full') },
  ],
  [
    'a stream that fails',
    (video) => video.save(new WritableStream({ write: () => Promise.reject(FAULT) }), { format: 'webm', mute: true }),
    { code: 'write-failed' },
  ],
  [
    'a loop that is left',
    async (video) => {
      for await (const _ of video.frames()) throw FAULT;
    },
    FAULT,
  ],
])('%s leaves no file, and no frame unclosed', async (_, work, failure) => {
  const path = encoded('a.mp4', numberedY4m(30), [TONE]);
  const { open, closed } = watchSamples();
  const error = await work(await kiln.openVideo(path), join(dirname(path), 'out.mp4')).catch((thrown) => thrown);
  expect(error).toMatchObject(failure);
  expect(filesIn(dirname(path))).toEqual(['a.mp4']);
  await vi.waitFor(() => expect(open.size).toBe(0), 10_000);
  expect(closed).toHaveBeenCalled();
});

test('work that fails after an earlier abort, as a closed pipe does, leaves no unhandled rejection', async () => {
  const unhandled = vi.fn();
  process.once('unhandledRejection', unhandled);
  onTestFinished(() => void process.off('unhandledRejection', unhandled));
  await expectKilnError(() => unlessAborted(Promise.reject(new Error('closed')), AbortSignal.abort()), 'aborted');
  await new Promise(setImmediate);
  expect(unhandled).not.toHaveBeenCalled();
});

test('an abort ends the wait for a pipe that has stalled', async () => {
  const [pipe, stop] = [new PassThrough(), new AbortController()];
  pipe.write(numberedY4m(2));
  const saving = (await kiln.openVideo(pipe)).encode('y4m', { signal: stop.signal, onProgress: () => stop.abort() });
  await expectKilnError(() => saving, 'aborted');
});

test.each([
  [(video) => video.frameAt(481), 'from 0 to 480 ms, got 481'],
  [(video) => video.frameAt('1'), 'got "1"'],
  [(video) => video.trim(480), 'the start'],
  [(video) => video.trim(100, 100), 'after the start'],
  [(video) => video.map(() => 1).width, "the chain's result"],
  [(video) => video.encode('png'), 'one of mp4'],
  [(video) => video.encode('webm', { codec: 'h264' }), 'one of vp9, av1, vp8'],
  [(video) => video.encode('mp4', { bitrate: 1e6 }), 'bitRate'],
  [(video) => video.save(new WritableStream()), 'format is missing'],
])('a bad argument is named: %s', async (use, part) => {
  const video = await kiln.openVideo(numberedY4m(12));
  await expectKilnError(() => use(video), 'invalid-parameter', part);
});

test('open does not send an AVI to openVideo, which cannot read it either', () =>
  expectKilnError(() => kiln.open(text('RIFF....AVI LIST')), 'unsupported-format', 'AVI video, which Kiln cannot'));

test.each([
  ['av1', 24, 'sides of 32 or more'],
  ['hevc', 14, 'sides of 16 or more'],
])('frames too small for %s are refused', async (codec, height, part) => {
  const video = await kiln.openVideo(numberedY4m(3, { width: 64, height }));
  await expectKilnError(() => video.encode('mp4', { codec }), 'unsupported-format', part);
});
