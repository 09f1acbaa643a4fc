import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { channelOf, noise, paint } from '../support/images.js';

const folder = mkdtempSync(join(tmpdir(), 'kiln-test-'));
const service = spawn(process.execPath, [join(ROOT, 'examples/upload-service.mjs'), folder, '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
afterAll(async () => {
  if (service.kill()) await once(service, 'close');
  rmSync(folder, { recursive: true });
});
const { value: url } = await createInterface(service.stdout)[Symbol.asyncIterator]().next();

const sharpOf = ({ data, width, height }) => sharp(data, { raw: { width, height, channels: 4 } });

async function upload(body) {
  const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
  return { status: response.status, body: await response.json() };
}

async function pixelsAt({ path }) {
  const { data, info } = await sharp(join(folder, path)).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, ...info, at: (x, y) => [...data.subarray(4 * (y * info.width + x)).subarray(0, 4)] };
}

const JPEG = await sharpOf(noise(64, 64)).jpeg().toBuffer();
const VAST_BITMAP = Buffer.concat([Buffer.from('P4\n10000 8000\n'), Buffer.alloc(10_000_000)]);

test.each([
  ['an SVG', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 415, /SVG/],
  ['text', 'this is no picture at all', 415, /image/],
  ['a damaged file', JPEG.subarray(0, JPEG.length / 2), 400, /damaged|cut off/],
  ['nothing', '', 400, /empty/],
  ['too many bytes', Buffer.alloc(20_000_001), 413, /20000001 bytes/],
  ['too many pixels', VAST_BITMAP, 413, /10000×8000/],
  ['a stream of no stated length', new Blob([JPEG]).stream(), 411, /Content-Length/],
])('an upload of %s is refused with its reason, and leaves no file', async (_, body, status, reason) => {
  const before = readdirSync(folder);
  expect(await upload(body)).toEqual({ status, body: { error: expect.stringMatching(reason) } });
  expect(readdirSync(folder)).toEqual(before);
});

test('a photo gives marked sizes, crops of its subject and a round avatar, with its copyright and not its place', async () => {
  const photo = paint(1000, 250, (x, y) => (Math.hypot(x - 800, y - 125) < 40 ? [1, 0, 0, 1] : [0, 0, 0.4, 1]));
  const exif = { IFD0: { Copyright: 'The owner' }, IFD3: { GPSMapDatum: 'the-place' } };
  const jpeg = await sharpOf(photo).withExif(exif).jpeg().toBuffer();
  expect(jpeg.includes('the-place')).toBe(true);
  const { status, body } = await upload(jpeg);
  expect(status).toBe(201);

  const sizes = { small: [320, 80], medium: [800, 200], large: [1000, 250], banner: [1200, 630], avatar: [128, 128] };
  for (const [name, [width, height]] of Object.entries(sizes)) {
    const file = readFileSync(join(folder, body[name].path));
    const found = await sharp(file).metadata();
    expect([body[name], found]).toMatchObject([
      { width, height },
      { width, height },
    ]);
    expect([found.exif.includes('The owner'), file.includes('the-place')]).toEqual([true, false]);
  }

  const [medium, banner, avatar] = await Promise.all([body.medium, body.banner, body.avatar].map(pixelsAt));
  // Only the watermark has any green.
  const ink = channelOf(medium, 1).flatMap((level, i) => (level > 200 ? [i] : []));
  expect(ink.length).toBeGreaterThan(200);
  expect(ink.every((i) => i % 800 > 590 && i / 800 > 150)).toBe(true);
  // The banner's window is 476 wide, and stops at the photo's edge.
  expect(Math.min(banner.at(Math.round(((800 - 524) * 1200) / 476), 315)[0], avatar.at(64, 64)[0])).toBeGreaterThan(
    230,
  );
  expect([avatar.at(12, 12)[3], avatar.at(64, 2)[3]]).toEqual([0, 255]);
});
