import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { isShared } from '../../src/core/memory.ts';
import { SourceMemory } from '../../src/cpu/source-memory.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const MIB = 2 ** 20;

async function collectAndFinalize() {
  await setTimeout(0);
  collect();
  await setTimeout(20);
}

test('memory is lent again only once no view of it is left', async () => {
  const memory = new SourceMemory();
  const views = [memory.lend(MIB).fill(7).subarray(100, 101)];
  await collectAndFinalize();
  const other = memory.lend(MIB).fill(9);
  expect(views[0][0]).toBe(7);
  views.pop();
  await collectAndFinalize();
  expect([memory.lend(MIB)[0], other[0]]).toEqual([7, 9]);
});

test('no more than 256 MiB is on loan', () => {
  const memory = new SourceMemory();
  expect([0, 1, 2].map(() => memory.lend(100 * MIB)).map(Boolean)).toEqual([true, true, false]);
});

test('a source in ordinary memory is shared from its second use on', () => {
  const memory = new SourceMemory();
  const source = { bytes: new Uint8Array(MIB).fill(3) };
  const uses = [0, 1, 2].map(() => memory.bytesOf(source));
  expect(uses.map(isShared)).toEqual([false, true, true]);
  expect([uses[2] === uses[1], uses[1].length, uses[1].at(-1)]).toEqual([true, MIB, 3]);
});
