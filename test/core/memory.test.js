import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { copyInLine, copyRows, copySharedWith } from '../../src/core/memory.ts';
import { copySharedInNode } from '../../src/node/shared-copy.ts';
import { checkProperty } from '../support/expectations.js';

test.for([
  ['a page', copyInLine],
  ['Node', copySharedInNode],
])('rows are copied exactly, between any memory at any alignment, as in %s', ([, copy]) => {
  copySharedWith(copy);
  onTestFinished(() => copySharedWith(copySharedInNode));
  const end = fc.record({ isShared: fc.boolean(), offset: fc.nat(9), padding: fc.nat(9) });
  return checkProperty(
    fc.tuple(end, end, fc.oneof(fc.nat(600), fc.nat(40_000))),
    async ([fromEnd, toEnd, rowBytes]) => {
      const [from, to] = [fromEnd, toEnd].map(({ isShared, offset, padding }) => {
        const buffer = new (isShared ? SharedArrayBuffer : ArrayBuffer)(offset + 3 * (rowBytes + padding));
        return { bytes: new Uint8Array(buffer, offset), pitch: rowBytes + padding };
      });
      from.bytes.set(from.bytes.map((_, i) => 1 + (i % 251)));
      copyRows(from, to, rowBytes, 3);
      const expectedAt = (i) =>
        i % to.pitch < rowBytes ? from.bytes[Math.floor(i / to.pitch) * from.pitch + (i % to.pitch)] : 0;
      expect(to.bytes.findIndex((byte, i) => byte !== expectedAt(i))).toBe(-1);
    },
    150,
  );
});
