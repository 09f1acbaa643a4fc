import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { FILE_FORMATS } from '../../../src/formats/file-formats.ts';
import { readWholeStream } from '../../../src/node/files.ts';
import { runKiln, temporaryFolder } from '../../support/cli.js';
import { withEngine } from '../../support/engines.js';
import { expectKilnError } from '../../support/expectations.js';
import { noise } from '../../support/images.js';
import { be16, be32, bmp, bytes, png, tiff } from './builders.js';
import { kiln } from './support.js';

const image = kiln.fromPixels(noise(64, 48));

function fileWith(content, name = 'photo.jpg') {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

describe('open', () => {
  test('names a file that is missing, a folder, empty or no image', async () => {
    const folder = temporaryFolder();
    await expectKilnError(() => kiln.open(join(folder, 'gone.png')), 'file-not-found', 'gone.png');
    await expectKilnError(() => kiln.open(folder), 'read-failed', folder, 'it is a folder');
    await expectKilnError(() => kiln.open(fileWith('')), 'damaged-file', 'photo.jpg is empty');
    for (const text of ['<html>Not found</html>', 'BMW makes cars, and this is text', 'P']) {
      await expectKilnError(() => kiln.open(fileWith(text)), 'unsupported-format', 'photo.jpg is not an image');
    }
  });

  test.each(FILE_FORMATS)('refuses a cut-off %s', async (format) => {
    const file = await image.encode(format);
    for (const length of [20, file.length >> 1, Math.floor(0.95 * file.length)]) {
      const path = fileWith(file.subarray(0, length));
      await expectKilnError(() => kiln.open(path), 'damaged-file', 'photo.jpg is damaged or cut off');
    }
  });

  test('does not call a cut-off TIFF unsupported', async () => {
    const file = (await image.encode('tiff')).subarray(0, 100);
    await expectKilnError(() => kiln.open(file), 'damaged-file', /cut off: (?!.*unsupported)/);
  });

  test('refuses a bad checksum', () => {
    const file = png([[[1]]], { colorType: 0, depth: 8 });
    file[file.indexOf('IEND') - 5] ^= 1;
    return expectKilnError(() => kiln.open(file), 'damaged-file');
  });

  test.each([
    ['HEIC', bytes(be32(24), 'ftypheic', be32(0), 'mif1heic')],
    ['JPEG XL', bytes([0xff, 0x0a, 0, 0])],
    ['PDF', '%PDF-1.7'],
    ['SVG', '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'],
    ["a camera's raw file", bytes('II*\0\x10\0\0\0CR')],
  ])('names %s', (title, content) =>
    expectKilnError(() => kiln.open(fileWith(content)), 'unsupported-format', `is ${title}, which Kiln cannot read`),
  );

  test('refuses a TIFF of signed values', () => {
    const file = tiff(1, 1, Int16Array.of(-1), { photometric: 1, sampleFormat: 2 });
    return expectKilnError(() => kiln.open(file), 'unsupported-format', 'unsigned');
  });

  test('refuses a header whose size the file cannot hold', async () => {
    const jpeg = Buffer.from(await image.encode('jpeg'));
    jpeg.set(be16(16000, 16000), jpeg.indexOf(bytes([0xff, 0xc0])) + 5);
    const size = { width: 16000, height: 16000 };
    const files = [
      jpeg,
      png([[[1]]], { colorType: 0, depth: 8, size: [16000, 16000] }),
      bmp({ ...size, bits: 24, pixels: [0] }),
      bmp({ ...size, bits: 8, compression: 1, extra: [0, 0, 0, 0], pixels: [0, 1] }),
      ...['P1', 'P3', 'P4', 'P6'].map((magic) => bytes(`${magic} 16000 16000 1\n0`)),
    ];
    for (const file of files) await expectKilnError(() => kiln.open(file), 'damaged-file', 'for 16000×16000 pixels');
  });

  test.each(FILE_FORMATS)('holds a %s to maxPixels', async (format) => {
    const file = await image.encode(format);
    await withEngine({ backend: 'cpu', maxPixels: 64 * 48 - 1 }, (limited) =>
      expectKilnError(() => limited.open(file), 'too-large', '64×48', 'maxPixels'),
    );
  });

  test('holds a path, bytes, a Blob and a stream to maxFileBytes', async () => {
    const file = await image.encode('png');
    const sources = [fileWith(file), file, new Blob([file])];
    await withEngine({ backend: 'cpu', maxFileBytes: file.length - 1 }, async (limited) => {
      for (const source of sources) await expectKilnError(() => limited.open(source), 'too-large', 'maxFileBytes');
    });
    await withEngine({ backend: 'cpu', maxFileBytes: file.length }, async (limited) => {
      for (const source of sources) expect((await limited.open(source)).width).toBe(64);
    });
    const endless = new Readable({ read: () => endless.push(file) });
    await expectKilnError(() => readWholeStream(endless, 'stdin', 100_000), 'too-large', 'stdin');
  });

  test('refuses a bad source or option', async () => {
    const file = await image.encode('png');
    await expectKilnError(() => kiln.open(42), 'invalid-parameter', 'a path, bytes or a Blob');
    await expectKilnError(() => kiln.open(file, { shrinkTo: 100 }), 'invalid-parameter', 'shrinkTo');
    await expectKilnError(() => kiln.open(file, { shrinkTo: { width: 0 } }), 'invalid-parameter', 'width');
  });
});

describe('save', () => {
  test('names a folder that cannot be written, and leaves nothing', async () => {
    const path = fileWith('mine', 'file');
    await expectKilnError(() => image.save(join(path, 'out.png')), 'write-failed', 'out.png', 'not a folder');
    const folder = join(path, '..');
    await expectKilnError(() => image.save(folder, { format: 'png' }), 'write-failed', 'it is a folder');
    await expectKilnError(() => image.save(join(folder, `${'x'.repeat(300)}.png`)), 'write-failed', 'too long');
    expect(readdirSync(folder)).toEqual(['file']);
  });

  test('leaves the old file as it was when it fails', async () => {
    const path = fileWith('mine', 'old.webp');
    await expectKilnError(() => image.save(path, { overwrite: false }), 'file-exists', 'old.webp');
    await expectKilnError(() => kiln.fromPixels(noise(16384, 1)).save(path), 'too-large', '16383');
    expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['mine', ['old.webp']]);
  });

  test('refuses a bad format or option', async () => {
    await expectKilnError(() => image.save(join(temporaryFolder(), 'out.heic')), 'unsupported-format', '"heic"');
    await expectKilnError(() => image.encode('jpeg', { quality: 0 }), 'invalid-parameter', 'quality');
    await expectKilnError(() => image.encode('jpeg', { lossless: true }), 'invalid-parameter', 'lossless');
    await expectKilnError(() => image.encode('jpeg', { background: '#0008' }), 'invalid-parameter', 'opaque');
  });
});

test('a signal stops each call, and nothing is written', async () => {
  const path = fileWith(await image.encode('png'));
  const calls = [
    (options) => kiln.open(path, options),
    (options) => image.invert().pixels(options),
    (options) => image.toTensor(options),
    (options) => image.encode('png', options),
    (options) => image.save(`${path}.png`, options),
  ];
  for (const call of calls) {
    const controller = new AbortController();
    const result = call({ signal: controller.signal });
    controller.abort();
    await expectKilnError(() => result, 'aborted');
  }
  expect(readdirSync(join(path, '..'))).toEqual(['photo.jpg']);
});

test('the command reports a cut-off file in one line, and writes nothing', async () => {
  const path = fileWith((await image.encode('jpeg')).subarray(0, 900));
  const folder = join(path, '..');
  const { status, stderr } = runKiln(['apply', path, '--backend', 'cpu', '-o', join(folder, 'out.png')]);
  expect([status, readdirSync(folder)]).toEqual([1, ['photo.jpg']]);
  expect(stderr).toMatch(/^.*photo\.jpg is damaged or cut off.*\n$/);
});
