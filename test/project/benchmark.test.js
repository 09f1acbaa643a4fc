import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { USAGE } from '../../bench/lib/device.mjs';
import { makeFrame, wordsOf } from '../../bench/lib/frames.mjs';
import { record } from '../../bench/lib/replay.mjs';
import { boxRow, gaussianRow, rankRow, resizeRow } from '../../bench/lib/spot-rows.mjs';
import { judgeKernel } from '../../bench/lib/targets.mjs';
import { contest } from '../../bench/peers/contest.mjs';
import { refreshedFiles } from '../../bench/report/page.mjs';
import { misses } from '../../bench/report/summary.mjs';
import { ROOT, runCommand } from '../support/cli.js';
import { engineFor } from '../support/engines.js';

const frame = makeFrame('noise', 40, 24);
const runBenchmark = (...args) => runCommand(process.execPath, [join(ROOT, 'bench/main.mjs'), ...args]);

test('a replay does the work of the request again', async () => {
  const kiln = await engineFor('gpu');
  const { device } = kiln;
  const size = frame.data.length;
  const buffer = device.createBuffer({ size, usage: USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST });
  const timeRepeats = await record(device, () => kiln.fromPixels(frame).invert().toGpuBuffer(buffer));
  device.queue.writeBuffer(buffer, 0, new Uint8Array(size));
  await timeRepeats(2);
  const { data } = await kiln.fromGpuBuffer({ buffer, width: frame.width, height: frame.height }).pixels();
  expect(data).toEqual(frame.data.map((level, i) => (i % 4 < 3 ? 255 - level : level)));
  buffer.destroy();
});

test.each([gaussianRow(2), boxRow(3), rankRow('median', 2), resizeRow('shrink', 0.4, 'lanczos3')])(
  'the check of $name passes a right result, and fails one that is 3 levels off',
  async ({ stepsFor, verify }) => {
    const result = await (await engineFor('cpu')).fromPixels(frame).apply(stepsFor(frame)).pixels();
    verify(frame, result);
    result.data[0] += 3;
    expect(() => verify(frame, result)).toThrow();
  },
);

test("a peer's time is that of its fastest right setting, and a wrong or missing peer is named as such", async () => {
  const trialOf = (ms, error) => ({
    time: () => ms,
    sample: (count, step) => Uint32Array.from({ length: count }, (_, i) => wordsOf(frame)[i * step] ^ error),
  });
  const trials = { slow: trialOf(9, 0), quick: trialOf(2, 0), wrong: trialOf(1, 4) };
  const driver = { prepare: (_data, _task, setting) => trials[setting] };
  const peerWith = (settings) => ({ driver, offers: { invert: { levels: 1, settings } } });
  const peers = [peerWith(['slow', 'wrong', 'quick']), peerWith(['wrong']), { ...peerWith([]), missing: true }];
  const entries = await contest(peers, 'invert', { data: frame, result: frame, measure: (time) => ({ ms: time() }) });
  expect(entries).toMatchObject([{ ms: 2, gap: 0 }, { failure: 'its result is off by 1.33' }, { missing: true }]);
});

test('a goal rests on the time of the same run, and a miss is reported at its worst', () => {
  const entryOf = (ms, peer) => {
    const entry = { name: 'gaussian σ 3', size: '8k', ms, copyMs: 0.1, peers: [{ name: 'NPP', ...peer }] };
    return { ...entry, ...judgeKernel(entry) };
  };
  expect(entryOf(0.4, { ms: 1 })).toMatchObject({ must: { ms: 0.5, met: true }, aim: { ms: 0.25, met: false } });
  expect(entryOf(0.4, { missing: true }).must.met).toBeUndefined();
  const [, , ...rows] = misses({ peers: [0.4, 0.75, 0.6].map((ms) => entryOf(ms, { ms: 1 })) }).split('\n');
  expect(rows).toEqual(['| gaussian σ 3 | 8K | NPP / 2 | 0.750 ms for 0.500 | 50% |']);
});

test('the pages and their chart hold the figures of the results (node bench/report.mjs refreshes them)', () => {
  const files = refreshedFiles(JSON.parse(readFileSync(join(ROOT, 'bench/results/h100.json'), 'utf8')));
  expect(files.length).toBeGreaterThan(1);
  for (const [url, text] of files) expect(readFileSync(url, 'utf8')).toBe(text);
});

test('the benchmark runs a row, and refuses a part that it does not have', () => {
  const run = runBenchmark('--backend', 'cpu', '--only', ': invert$', '--sizes', '64x48');
  expect(run.status, run.stderr).toBe(0);
  expect(run.stdout).toMatch(/invert +64x48 noise +[\d.]+ ms/);
  expect(runBenchmark('--parts', 'kernel')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`cannot be "kernel"`),
  });
});
