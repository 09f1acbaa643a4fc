import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, ROOT, runCommand, runKiln, startKiln, temporaryFolder } from '../support/cli.js';
import { contentsOf, filesIn, flatCube, folderWith, levelOf, manyFiles, writeFiles } from '../support/folders.js';
import { startRedis } from './redis.js';

const PATIENTLY = { timeout: 60_000 };

async function startWorker(url, root, ...flags) {
  const worker = startKiln(['worker', '--queue', url, '--root', root, '--backend', 'cpu', ...flags]);
  await worker.until(/taking jobs/);
  return worker;
}

const applyThrough = (url, cwd, ...args) => startKiln(['apply', 'in', '-o', 'out', '--queue', url, ...args], { cwd });

function expectNoPassword(...runs) {
  for (const { stdout, stderr } of runs) expect(stdout + stderr).not.toContain('s3cr');
}

test('with one of three workers killed and Redis restarted, no job is lost and no output is damaged', async () => {
  const redis = await startRedis();
  const cwd = folderWith(manyFiles(120, 96));
  expect(runKiln(['apply', 'in', '--invert', '-o', 'alone'], { cwd }).status).toBe(0);
  const start = () => startWorker(redis.url, cwd, '--lease', '2', '--concurrency', '2');
  const [victim, ...others] = await Promise.all([start(), start(), start()]);
  // The others are held back, so that the faults come in mid-run however fast the machine is.
  const signalOthers = (signal) => others.map(({ pid }) => process.kill(pid, signal));
  signalOthers('SIGSTOP');
  const apply = applyThrough(redis.url, cwd, '--invert');
  await victim.until(/(→.*){5}/s);
  await victim.kill();
  signalOthers('SIGCONT');
  await Promise.any(others.map((worker) => worker.until(/(→.*){5}/s)));
  await redis.kill();
  expect(filesIn(cwd, 'out').length).toBeLessThan(100);
  await apply.until(/lost the connection/);
  await redis.start();

  expect(await apply.exited).toMatchObject({ status: 0, stderr: expect.stringContaining('120 done') });
  expect(await redis.openQueue().getJobCounts('completed', 'failed')).toEqual({ completed: 120, failed: 0 });
  const ended = await Promise.all(others.map((worker) => worker.kill('SIGTERM')));
  expect(ended.map(({ status }) => status)).toEqual([0, 0]);
  expect(contentsOf(cwd, 'out')).toEqual(contentsOf(cwd, 'alone'));
  expectNoPassword(apply.output, victim.output, ...ended);
  for (const { stderr } of [apply.output, ...ended]) expect(stderr).toMatch(/^(kiln: .*\n)+$/);
});

test('a passing fault is tried again, and a bad file is not', async () => {
  const redis = await startRedis();
  const cwd = folderWith({ 'in/bad.ppm': 'words', 'in/good.ppm': 1, 'in/sub/late.ppm': 2, 'look.cube': flatCube(51) });
  const apply = applyThrough(redis.url, cwd, '--lut', 'look.cube', '--invert', '--json');
  const queue = redis.openQueue();
  await vi.waitUntil(async () => (await queue.count()) === 3, PATIENTLY);
  const [job] = await queue.getWaiting(0, 0);
  expect(Object.keys(job.data)).toEqual(
    Object.keys(JSON.parse(readFileSync(join(ROOT, 'test/fixtures/version-1/job.json')))),
  );
  // A file stands where a folder is needed, for a while. The worker knows the folder by another path.
  cpSync(join(cwd, 'look.cube'), join(cwd, 'out/sub'));
  const mount = join(temporaryFolder(), 'mount');
  symlinkSync(cwd, mount);
  const worker = await startWorker(redis.url, mount);
  await worker.until(/late.ppm failed, and will be tried again/);
  rmSync(join(cwd, 'out/sub'));

  const { status, stdout } = await apply.exited;
  const failed = [{ input: join('in', 'bad.ppm'), error: { code: 'unsupported-format' } }];
  expect([status, JSON.parse(stdout.trim().split('\n').at(-1))]).toMatchObject([1, { done: 2, failed }]);
  expect((await queue.getFailed()).map(({ attemptsMade }) => attemptsMade)).toEqual([1]);
  expect([levelOf(cwd, 'out/good.ppm'), levelOf(cwd, 'out/sub/late.ppm')]).toEqual([204, 204]);
});

test('Ctrl-C takes the jobs back; after a kill they go on, and resuming collects them', async () => {
  const redis = await startRedis();
  const cwd = folderWith(manyFiles(5, 2));
  const queue = redis.openQueue();
  const untilQueued = () => vi.waitUntil(async () => (await queue.count()) === 5, PATIENTLY);
  for (const [signal, status, left] of [
    ['SIGINT', 130, 0],
    ['SIGKILL', null, 5],
  ]) {
    const apply = applyThrough(redis.url, cwd, '--invert');
    await untilQueued();
    expect([(await apply.kill(signal)).status, await queue.count()]).toEqual([status, left]);
  }
  const worker = await startWorker(redis.url, cwd);
  await worker.until(/(→.*){5}/s);
  await worker.kill('SIGINT');
  const resumed = await applyThrough(redis.url, cwd, '--invert', '--resume').exited;
  expect(resumed).toMatchObject({ status: 0, stderr: expect.stringContaining('5 done') });
});

test("resuming leaves a stranger's file where a job failed, and replaces what a job wrote unseen", async () => {
  const redis = await startRedis();
  const cwd = folderWith({ 'in/bad.ppm': 'words', 'in/good.ppm': 1, 'in/late.ppm': 2 });
  const queue = redis.openQueue();
  const killed = applyThrough(redis.url, cwd, '--invert');
  await vi.waitUntil(async () => (await queue.count()) === 3, PATIENTLY);
  await killed.kill();
  writeFiles(cwd, { 'out/late.ppm': 98 });
  const worker = await startWorker(redis.url, cwd);
  await vi.waitUntil(async () => (await queue.getJobCountByTypes('completed', 'failed')) === 3, PATIENTLY);
  expect(worker.output.stderr).toContain('out/late.ppm exists already');

  writeFiles(cwd, { 'in/bad.ppm': 3, 'in/good.ppm': 5, 'out/bad.ppm': 99 });
  const { status, stdout } = await applyThrough(redis.url, cwd, '--invert', '--resume', '--json').exited;
  const failed = Array(2).fill({ error: { code: 'file-exists' } });
  expect([status, JSON.parse(stdout.trim().split('\n').at(-1))]).toMatchObject([1, { done: 1, failed }]);
  expect(['bad', 'good', 'late'].map((name) => levelOf(cwd, `out/${name}.ppm`))).toEqual([99, 250, 98]);
});

test.each([
  ['other steps take the place of its job', ['--brightness', '2', '--resume'], {}, 2],
  ['--overwrite holds for its job too', ['--invert', '--overwrite'], { 'out/a.ppm': 99 }, 254],
])('after a kill, %s', async (_, flags, files, level) => {
  const redis = await startRedis();
  const cwd = folderWith({ 'in/a.ppm': 1 });
  const queue = redis.openQueue();
  const waiting = async () => JSON.stringify((await queue.getWaiting()).map((job) => [job?.id, job?.name]));
  const killed = applyThrough(redis.url, cwd, '--invert');
  await vi.waitUntil(async () => (await queue.count()) === 1, PATIENTLY);
  await killed.kill();
  const before = await waiting();
  writeFiles(cwd, files);
  const again = applyThrough(redis.url, cwd, ...flags);
  await vi.waitUntil(async () => ![before, '[]'].includes(await waiting()), PATIENTLY);
  await startWorker(redis.url, cwd);
  expect([(await again.exited).status, levelOf(cwd, 'out/a.ppm')]).toEqual([0, level]);
});

test('a worker clears away jobs that ended over a week ago, though no other has ended since', async () => {
  const redis = await startRedis();
  const cwd = folderWith({ 'in/bad.ppm': 'words', 'in/new.ppm': 1, 'in/old.ppm': 2 });
  const first = await startWorker(redis.url, cwd);
  await applyThrough(redis.url, cwd).exited;
  await first.kill('SIGINT');
  const queue = redis.openQueue();
  const namesLeft = async () => (await queue.getJobs(['completed', 'failed'])).map(({ data }) => data.input);
  const longAgo = Date.now() - 8 * 86_400_000;
  for (const state of ['completed', 'failed']) {
    const [{ id }] = (await queue.getJobs([state])).filter(({ data }) => data.input !== 'in/new.ppm');
    await queue.opts.connection.zadd(`bull:kiln:${state}`, longAgo, id);
    await queue.opts.connection.hset(`bull:kiln:${id}`, 'finishedOn', longAgo);
  }
  await startWorker(redis.url, cwd);
  await vi.waitUntil(async () => (await queue.getJobCountByTypes('completed', 'failed')) < 2, PATIENTLY);
  expect(await namesLeft()).toEqual(['in/new.ppm']);
});

test("rediss:// sends the server's name", async () => {
  const server = createServer().listen(0, 'localhost');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const apply = applyThrough(`rediss://localhost:${server.address().port}`, folderWith({ 'in/a.ppm': 1 }));
  const [socket] = await once(server, 'connection');
  const [greeting] = await once(socket, 'data');
  socket.destroy();
  // TLS's first message has the name in the clear.
  expect([greeting.includes('localhost'), (await apply.exited).status]).toEqual([true, 1]);
});

test('jobs that Redis forgets are added again, and an outage keeps no one from stopping', async () => {
  const redis = await startRedis();
  const cwd = folderWith(manyFiles(5, 2));
  const queue = redis.openQueue();
  const untilQueued = () => vi.waitUntil(async () => (await queue.count()) === 5, PATIENTLY);
  const apply = applyThrough(redis.url, cwd, '--invert');
  const worker = await startWorker(`${redis.url}/1`, cwd);
  await untilQueued();
  await redis.kill();
  await redis.start({ forget: true });
  await untilQueued();
  await worker.until(/connected to .* again/);
  await redis.kill();
  await Promise.all([apply, worker].map((run) => run.until(/(lost the connection.*){2}/s)));
  expect([(await apply.kill('SIGINT')).status, (await worker.kill('SIGINT')).status]).toEqual([130, 0]);
});

test('what cannot be queued is refused in one line, which never has the password', async () => {
  const redis = await startRedis();
  const cwd = folderWith({
    'in/a.ppm': 1,
    'other/.keep': '',
    'fx.wgsl': readFileSync(join(ROOT, 'examples/vignette.wgsl')),
  });
  const expectRefusal = (args, code, message) => {
    const run = runKiln(args, { cwd });
    expect([run.status, run.stderr]).toEqual([code, expect.stringMatching(new RegExp(`^kiln: .*${message}.*\n$`))]);
    expectNoPassword(run);
  };
  const apply = ['apply', 'in', '-o', 'out', '--queue', redis.url];
  expectRefusal([...apply, '--shader', 'fx.wgsl'], 2, '--shader cannot be queued');
  expectRefusal([...apply, '--reverse'], 2, '--reverse cannot be queued');
  expectRefusal([...apply, '--root', 'other'], 2, 'leads outside the shared folder');
  expectRefusal([...apply, `--queu=${redis.url}`], 2, 'unknown option');
  expectRefusal(['worker', '--root', '.', '--queue', redis.url.replace('word', 'ward')], 1, 'WRONGPASS');
  await redis.kill();
  expectRefusal(apply, 1, `cannot use the Redis at redis://127.0.0.1:${redis.port}`);
});

test('without the optional packages a batch runs, and a queue says what to install', async () => {
  const cwd = folderWith({ 'in/a.ppm': 1 });
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of ['commander', 'picomatch'])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  cpSync(dirname(CLI), cwd, { recursive: true });
  const run = (...args) => runCommand(process.execPath, ['kiln.cjs', 'apply', 'in', ...args], { cwd });
  expect(run('-o', 'out').status).toBe(0);
  const { status, stderr } = run('-o', 'queued', '--queue', (await startRedis()).url);
  expect([status, stderr]).toEqual([1, expect.stringContaining('npm install bullmq ioredis')]);
});
