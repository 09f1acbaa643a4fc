// Writes the table in src/core/abi.ts as WGSL and as AssemblyScript.
import { loadSource } from './load-source.mjs';

const { ENUMERATIONS, ...table } = await loadSource('src/core/abi.ts');
const { placementOf } = await loadSource('src/core/structs.ts');

/** For each type's name in AssemblyScript, the list or the struct that it stands for. */
export const LISTS = new Map(Object.entries(ENUMERATIONS).map(([list, [type]]) => [type, list]));
export const STRUCTS = Object.keys(table).filter((name) => table[name].constructor === Object);

const constants = new Map(
  Object.entries(table).flatMap(([name, value]) => {
    if (!Array.isArray(value)) return typeof value === 'number' ? [[name, value]] : [];
    return value.map((item, i) => [ENUMERATIONS[name][1] + item.toUpperCase().replace('-', '_'), i]);
  }),
);

export function abiConstant(name) {
  return constants.get(name);
}

/** The declaration of one name, or nothing where the table lacks it. */
export function abiWgsl(name) {
  if (constants.has(name)) return `const ${name} = ${constants.get(name)};`;
  if (!STRUCTS.includes(name)) return undefined;
  return `struct ${name} { ${Object.entries(table[name]).map(([member, type]) => `${member}: ${type}`)} }`;
}

function accessors(name, type, offset) {
  const address = 'changetype<usize>(this)';
  return [
    `  @inline get ${name}(): ${type} { return load<${type}>(${address}, ${offset}); }`,
    `  @inline set ${name}(value: ${type}) { store<${type}>(${address}, value, ${offset}); }`,
  ];
}

function classOf(name) {
  const { members, size } = placementOf(table[name]);
  const lines = members.flatMap(({ name, scalar, length, offset }) => {
    if (length === 1) return accessors(name, scalar, offset);
    const components = [...'XYZW'.slice(0, length)].flatMap((axis, i) =>
      accessors(name + axis, scalar, offset + 4 * i),
    );
    return length > 2 ? [...accessors(name, 'v128', offset), ...components] : components;
  });
  return ['@unmanaged', `export class ${name} {`, `  static readonly BYTES: i32 = ${size};`, ...lines, '}'].join('\n');
}

export function abiAssemblyScript() {
  return [
    ...Array.from(LISTS.keys(), (type) => `export type ${type} = i32;`),
    ...Array.from(constants, ([name, value]) => `export const ${name} = ${value};`),
    ...STRUCTS.map(classOf),
  ].join('\n');
}
