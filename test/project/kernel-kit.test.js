import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWgsl, WGSL_FILES } from '../../scripts/lib/wgsl-modules.mjs';
import { ROOT } from '../support/cli.js';
import { folderWith } from '../support/folders.js';

const shaders = new Map(WGSL_FILES.map((path) => [path, readWgsl(path)]));
const namesIn = ({ source }) => source.declarations.map(({ name }) => name);
const instantiated = (name, as) => name.replace(/^image/, as).replace(/^IMAGE_/, `${as.toUpperCase()}_`);

test('each shader opens with what it is for', () => {
  expect(WGSL_FILES.filter((path) => !readFileSync(join(ROOT, path), 'utf8').startsWith('// '))).toEqual([]);
});

test('each shader imports only names that exist', () => {
  const missing = [...shaders].flatMap(([path, { imports }]) =>
    imports.flatMap(({ names, from, as = 'image' }) => {
      if (from === 'abi') return [];
      const offered = [...namesIn(shaders.get(from)), ...shaders.get(from).expects].map((it) => instantiated(it, as));
      return names.filter((name) => !offered.includes(name)).map((name) => `${path}: ${name}`);
    }),
  );
  expect(missing).toEqual([]);
});

test('each shader imports or expects all that it takes from elsewhere', () => {
  const elsewhere = new Set(
    [...shaders.values()].flatMap((shader) => [...namesIn(shader), ...shader.imports.flatMap(({ names }) => names)]),
  );
  const unexplained = [...shaders].flatMap(([path, { imports, expects, source }]) => {
    const texts = source.tokens.map(({ text }) => text);
    const declares = (i) => texts[i + 1] === ':' || /^(let|var|const|fn|struct|alias)$/.test(texts[i - 1]);
    const known = [...imports.flatMap(({ names }) => names), ...expects, ...texts.filter((_, i) => declares(i))];
    const used = new Set(texts.filter((_, i) => !'.@'.includes(texts[i - 1])));
    const isForeign = (name) => (elsewhere.has(name) || /^[A-Z][A-Z\d_]+$/.test(name)) && !known.includes(name);
    return [...used].filter(isForeign).map((name) => `${path}: ${name}`);
  });
  expect(unexplained).toEqual([]);
});

test('a wrong argument to a WebAssembly entry fails the type check', () => {
  const calls = [
    'wasm.sobel({ result: view, source: view, ring: address, pitch: 16 })',
    'wasm.sobel({ result: view, source: address, ring: address, pitch: 16 })',
    'wasm.sobel({ result: view, source: view, ring: 64, pitch: 16 })',
    'wasm.sobel({ result: view, source: view, ring: address })',
    "wasm.scaleColor({ scale: '1', offset: 0 })",
    "wasm.fillBorder({ view, left: 0, top: 0, width: 1, height: 1, border: 'repeat' })",
    'wasm.sobol({})',
  ];
  const from = (path) => JSON.stringify(join(ROOT, 'src', path));
  const header = `import * as wasm from ${from('generated/entries.js')}; import type { Address, View } from ${from('graph/cpu-pass.js')};`;
  const cwd = folderWith({});
  writeFileSync(join(cwd, 'calls.mts'), [`${header} declare const view: View, address: Address;`, ...calls].join('\n'));
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--skipLibCheck', '--pretty', 'false', 'calls.mts'];
  const { stdout } = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags], { cwd });
  const faulty = Array.from(`${stdout}`.matchAll(/^calls\.mts\((\d+)/gm), ([, line]) => calls[line - 2]);
  expect(faulty).toEqual(calls.slice(1));
});
