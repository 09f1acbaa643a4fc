import { readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, runKiln, temporaryFolder } from '../support/cli.js';
import { startPlay } from './support.js';

const NAME = `a&b $& '#é.html`;

async function play(args) {
  const { url, stop } = await startPlay(args);
  onTestFinished(stop);
  // Unlike fetch, this sends a path as it is written.
  const ask = (path, options) =>
    new Promise((resolve, reject) => {
      const done = async (it) => resolve({ status: it.statusCode, headers: it.headers, body: await text(it) });
      request({ host: url.hostname, port: url.port, path, agent: false, ...options }, done)
        .on('error', reject)
        .end();
    });
  return { url, ask };
}

test('gives out the playground and the named file, and nothing else', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, NAME), 'named');
  writeFileSync(join(folder, 'other.txt'), 'other');
  const { url, ask } = await play([join(folder, NAME)]);
  expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);

  for (const name of readdirSync(join(ROOT, 'dist/playground'))) expect((await ask(`/${name}`)).status).toBe(200);
  const [, written] = /name="kiln-file" content="([^"]*)"/.exec((await ask('/?backend=cpu')).body);
  expect(decodeURIComponent(written)).toBe(NAME);
  const headers = { 'content-type': 'application/octet-stream', 'cross-origin-resource-policy': 'same-origin' };
  expect(await ask('/file')).toMatchObject({ status: 200, body: 'named', headers });

  const others = ['/other.txt', '/file/../other.txt', '/../cli/main.js', '/..%2fcli%2fmain.js', '/..\\cli\\main.js'];
  for (const path of [...others, '//', '/%', encodeURI(join(folder, 'other.txt'))]) {
    expect((await ask(path)).status, path).toBe(404);
  }
  expect((await ask('/file', { method: 'POST' })).status).toBe(405);
  const statusFor = async (host) => (await ask('/file', { headers: { host } })).status;
  for (const host of ['other.test', 'localhost.other.test', `127.0.0.1.test:${url.port}`]) {
    expect(await statusFor(host), host).toBe(403);
  }
  expect(await statusFor(`localhost:${url.port}`)).toBe(200);
});

test('has no file unless one is named, and says what is wrong with a command line', async () => {
  const { url, ask } = await play(['--backend', 'cpu']);
  expect(url.search).toBe('?backend=cpu');
  expect((await ask('/file')).status).toBe(404);
  expect((await ask('/')).body).not.toContain('kiln-file');

  const folder = temporaryFolder();
  for (const [args, status, message] of [
    [[join(folder, 'none.png')], 1, 'none.png: no such file'],
    [[folder], 1, 'it is a folder'],
    [['--port', 'http'], 2, '--port must be a whole number from 0 to 65535, got "http"'],
    [['--port', url.port], 1, `port ${url.port}: it is in use`],
  ]) {
    expect(runKiln(['play', ...args])).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  }
});
