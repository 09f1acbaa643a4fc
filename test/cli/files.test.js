import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { landscape } from '../../src/samples/landscape.ts';
import { exif, tiffOfPages, withSegments } from '../api/files/builders.js';
import { kiln, sharpOf } from '../api/files/support.js';
import { runKiln, temporaryFolder } from '../support/cli.js';

const TAGS = exif({
  272: 'Model \x1b[2J',
  306: '2024:05:01 09:30:00',
  33432: 'the-rights',
  34853: { tags: { 18: 'the-datum' } },
});
const PHOTO = withSegments(await sharpOf(landscape(96, 64)).withIccProfile('p3').jpeg().toBuffer(), [
  0xe1,
  'Exif\0\0',
  TAGS,
]);
const page = (width, level) => ({ width, height: 2, values: new Uint8Array(2 * width).fill(level), photometric: 1 });

/** A folder with these files, and a function that runs a command line in it. */
function folderWith(files) {
  const cwd = temporaryFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return { run: (line) => runKiln(line.split(' '), { cwd }), read: (name) => readFileSync(join(cwd, name)) };
}

test("each option of saving is a flag, and gives the library's bytes", async () => {
  const { run, read } = folderWith({ 'in.jpg': PHOTO });
  const photo = await kiln.open(PHOTO, { colorSpace: 'keep' });
  run('apply in.jpg --color-space KEEP --colors 16 --dither 50% --effort 9 --density 204x98dpi -o a.png');
  expect(read('a.png')).toEqual(
    await photo.encode('png', { colors: 16, dither: 0.5, effort: 9, density: { x: 204, y: 98 } }),
  );
  run(
    'apply in.jpg --color-space keep --chroma-subsampling 444 --copyright Me --artist You --keep-metadata Location -o b.jpg',
  );
  expect(read('b.jpg')).toEqual(
    await photo.encode('jpeg', {
      chromaSubsampling: '4:4:4',
      copyright: 'Me',
      artist: 'You',
      keepMetadata: ['location'],
    }),
  );
});

test.each(['jpeg', 'png'])('a %s in sRGB gets no step that converts its colours', async (format) => {
  const { run } = folderWith({ input: await sharpOf(landscape(96, 64)).toFormat(format).toBuffer() });
  expect(run('apply input --invert --explain -o out.png').stderr).toMatch(/^1\. invert$/m);
});

test('--keep-metadata takes kinds, and a bare one may come before the input', () => {
  const { run, read } = folderWith({ 'in.jpg': PHOTO });
  const marksAfter = (line) =>
    run(`apply ${line} -o out.jpg --overwrite`).stderr ||
    read('out.jpg')
      .toString('latin1')
      .match(/the-[a-z]+/g)
      .sort();
  expect(marksAfter('--keep-metadata in.jpg')).toEqual(['the-datum', 'the-rights']);
  expect(marksAfter('--keep-metadata exif,xmp in.jpg')).toEqual(['the-rights']);
  expect(marksAfter('in.jpg --keep-metadata=exif,gps')).toMatch(/keepMetadata must be .* got \["exif","gps"\]/);
  expect(marksAfter('in.jpg --keep-metadata copyright')).toMatch(/keepMetadata must be .* got \["copyright"\]/);
});

test("an overlay keeps its colour space where the input does, and a still's --repeats is named", async () => {
  const red = { width: 1, height: 1, data: Uint8Array.of(240, 30, 20, 255), colorSpace: 'display-p3' };
  const { run, read } = folderWith({ 'red.png': await kiln.fromPixels(red).encode('png') });
  const { stderr } = run('apply red.png --color-space keep --composite red.png --repeats 3 -o out.png');
  expect([...(await sharp(read('out.png'), { ignoreIcc: true }).raw().toBuffer())]).toEqual([240, 30, 20]);
  expect(stderr).toMatch('repeats is ignored: it is for gif, webp, and not for png');
});

test("a TIFF's pages stay pages, even over their own file, and another format says what it drops", async () => {
  const { run, read } = folderWith({ 'scan.tif': tiffOfPages([page(4, 10), page(2, 20)]) });
  expect(run('apply scan.tif --invert -o scan.tif --overwrite')).toMatchObject({ status: 0, stderr: '' });
  expect([...(await sharp(read('scan.tif'), { page: 1 }).extractChannel(0).raw().toBuffer())]).toEqual([
    235, 235, 235, 235,
  ]);
  expect(run('apply scan.tif -o first.webp')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching('has 2 pages'),
  });
  for (const line of [
    'frames scan.tif -o pages',
    'frames scan.tif --sheet -o sheet.png',
    'animate pages first.webp -o joined.tif',
  ]) {
    expect(run(line)).toMatchObject({ status: 0, stderr: '' });
  }
  expect((await sharp(read('joined.tif')).metadata()).pages).toBe(3);
});

test('a batch names an ignored option once, and a new option makes a resumed file stale', () => {
  const { run } = folderWith({ 'a.jpg': PHOTO, 'b.jpg': PHOTO });
  expect(run('apply a.jpg b.jpg --quality 50 -o out/{name}.png').stderr.match(/quality is ignored/g)).toHaveLength(1);
  const doneBy = (flags) =>
    run(`apply a.jpg b.jpg --quality 50 -o out/{name}.png --resume --json${flags}`).stdout.match(/"skipped"[,}]/g)
      ?.length ?? 0;
  expect([doneBy(''), doneBy(' --colors 8')]).toEqual([2, 0]);
});

test('--partial opens a cut-off file', () => {
  const { run } = folderWith({ 'cut.jpg': PHOTO.subarray(0, -200) });
  expect(run('apply cut.jpg -o out.png').status).toBe(1);
  expect(run('apply cut.jpg --partial -o out.png')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching('cut.jpg is damaged'),
  });
});

test('info shows what the header says, as plain text, even of a file that does not decode', () => {
  const { run } = folderWith({ 'in.jpg': PHOTO, 'cut.jpg': PHOTO.subarray(0, -200) });
  for (const line of ['info in.jpg', 'info cut.jpg --header']) {
    const { stdout } = run(line);
    expect(stdout).toMatch(/96×64.*\ncolour space: display-p3\ntaken: 2024-05-01T09:30:00\ncamera: Model/);
    expect(stdout).not.toContain('\x1b');
  }
  expect(JSON.parse(run('info in.jpg --header --json').stdout)).toMatchObject({
    format: 'jpeg',
    colorSpace: 'display-p3',
    frameCount: 1,
  });
});
