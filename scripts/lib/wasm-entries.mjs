// Finds the WebAssembly module's entries, and writes a typed function for each that makes its call.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LISTS, STRUCTS } from './abi.mjs';
import { root } from './project.mjs';

const SPAN_TYPES = 'i32 i32 i32 usize';

/** For a parameter's type: what TypeScript passes, and how that becomes an argument. */
function bindingOf(type) {
  if (/^(i32|u32|f32|f64)$/.test(type)) return ['number', (value) => value];
  if (type === 'bool') return ['boolean', (value) => `+${value}`];
  if (type === 'usize') return ['Address', (value) => value];
  if (type === 'View') return ['View', (value) => value];
  const list = LISTS.get(type);
  if (list) return [`(typeof abi.${list})[number]`, (value) => `abi.${list}.indexOf(${value})`];
  if (STRUCTS.includes(type))
    return [`StructValue<typeof abi.${type}>`, (value) => `packStruct(abi.${type}, ${value})`];
  return undefined;
}

/** An entry is an exported function that returns nothing, and takes only what the host can pass. */
export function findEntries(paths) {
  const entries = paths.flatMap((path) => {
    const signatures = readFileSync(join(root, path), 'utf8').matchAll(/^export function (\w+)\(([^)]*)\): void/gm);
    return Array.from(signatures, ([, name, list]) => {
      const parameters = Array.from(list.matchAll(/(\w+): (\w+)/g), ([, name, type]) => ({ name, type }));
      return { path, name, parameters };
    }).filter(({ parameters }) => parameters.every(({ type }) => bindingOf(type)));
  });
  for (const { name, path } of entries) {
    const first = entries.find((entry) => entry.name === name);
    if (first.path !== path)
      throw new Error(`${first.path} and ${path} both export ${name}, and they share one module`);
  }
  return entries;
}

export function entriesAssemblyScript(entries) {
  return entries.map(({ name, path }) => `export { ${name} } from '../../${path.replace(/\.ts$/, '')}';`).join('\n');
}

/** What the host passes: a span's own four arguments come from the task. */
function signatureOf({ parameters }) {
  const leading = parameters.slice(0, 4);
  const perSpan = leading.map(({ type }) => type).join(' ') === SPAN_TYPES && leading[3].name === 'span';
  const own = parameters.slice(perSpan ? 4 : 0);
  const members = own.map(({ name, type }) => `${name}: ${bindingOf(type)[0]}`).join('; ');
  return { own, perSpan, declared: own.length > 0 ? `args: { ${members} }` : '' };
}

const TYPES = [
  "import type { StructValue } from '../core/structs.js';",
  "import type { Address, View } from '../graph/cpu-pass.js';",
];

/** The typed calls, which every page loads with the kernels. They hold no more than each entry's number. */
export function entriesTypeScript(entries) {
  const calls = entries.map((entry, number) => {
    const { perSpan, declared } = signatureOf(entry);
    const [type, maker] = perSpan ? ['SpanCall', 'spanCallOf'] : ['Call', 'callOf'];
    return `export const ${entry.name}: (${declared}) => ${type} = /* @__PURE__ */ ${maker}(${number});`;
  });
  return [
    "import type * as abi from '../core/abi.js';",
    "import { type Call, callOf, type SpanCall, spanCallOf } from '../graph/cpu-pass.js';",
    ...TYPES,
    ...calls,
  ].join('\n');
}

/** By each entry's number, its name and its arguments in order. Only the CPU backend needs them. */
export function signaturesTypeScript(entries) {
  const rows = entries.map((entry) => {
    const { own, declared } = signatureOf(entry);
    const args = own.map(({ name, type }) => bindingOf(type)[1](`args.${name}`));
    return `  ['${entry.name}', (${declared}) => [${args.join(', ')}]],`;
  });
  return [
    "import * as abi from '../core/abi.js';",
    "import { packStruct } from '../core/structs.js';",
    ...TYPES,
    'export const SIGNATURES: [name: string, inOrder: (args: never) => (number | DataView)[]][] = [',
    ...rows,
    '];',
  ].join('\n');
}
