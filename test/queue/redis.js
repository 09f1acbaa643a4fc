import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/cli.js';

const HOST = '127.0.0.1';
export const PASSWORD = 's3cr@t/word';

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real redis-server on loopback, for one test. It has a password and an append-only file. */
export async function startRedis() {
  const port = await freePort();
  let folder = temporaryFolder();
  let server;
  let exited;

  async function start({ forget = false } = {}) {
    if (forget) folder = temporaryFolder();
    const settings = { port, bind: HOST, dir: folder, requirepass: PASSWORD, appendonly: 'yes', save: '' };
    server = spawn(
      'redis-server',
      Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
    );
    exited = new Promise((resolve) => server.once('close', resolve));
    let log = '';
    await new Promise((resolve, reject) => {
      server.stdout.on('data', (text) => {
        log += text;
        if (log.includes('Ready to accept')) resolve();
      });
      server.once('error', () => reject(new Error('the queue tests need redis-server; "npm test" installs it')));
      void exited.then(() => reject(new Error(`redis-server ended:\n${log}`)));
    });
  }

  function kill() {
    server.kill('SIGKILL');
    return exited;
  }

  /** The queue, as another program would see it. */
  function openQueue() {
    const connection = new Redis({ host: HOST, port, password: PASSWORD }).on('error', () => {});
    onTestFinished(() => connection.disconnect());
    return new Queue('kiln', { connection }).on('error', () => {});
  }

  onTestFinished(kill);
  await start();
  return { url: `redis://:${encodeURIComponent(PASSWORD)}@${HOST}:${port}`, port, start, kill, openQueue };
}
