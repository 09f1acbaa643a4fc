// A kernel has its `cpu` method beside its `gpu` one, and a page with a GPU has no use for it. So those methods leave
// the first chunk, with all that only they and the CPU backend use, for a chunk that the backend imports:
//
//   first chunk   cpu: $later(7, () => [input, type])
//   new chunk     $lifted[7] = (input, type) => ({ cpu(pass) { … } }).cpu;
//
// In esbuild's unminified output no name hides another, so a name alone says what it refers to. Each line keeps its
// number in both chunks, so one source map serves them.
import { basename, dirname, join } from 'node:path';
import { parseAst } from 'vite';
import { namesImported } from './chunk-links.mjs';
import { assignsOutside, namesDeclaredBy, namesDeclaredIn, namesIn, nodesIn } from './syntax.mjs';

const NEW_CHUNK = 'chunk-cpu.js';
const LATER = `var $methods = [];
function $later(number, captured = () => []) { return (...args) => $methods[number](...captured())(...args); }`;

const unique = (list) => [...new Set(list)];
const blank = (text) => text.replace(/[^\n]/g, ' ');

function isLiftable(node) {
  if (node.type !== 'Property' || node.key.name !== 'cpu' || !node.value.type.includes('Function')) return false;
  return !assignsOutside(node) && !nodesIn(node).some(({ type }) => type === 'ThisExpression');
}

/** Each has the names that it takes from outside, and those of them that the functions round it declare. */
function methodsIn(statement) {
  return nodesIn(statement, isLiftable)
    .filter(isLiftable)
    .map((node) => {
      const [own, around, topLevel] = [namesDeclaredIn(node), namesDeclaredIn(statement), namesDeclaredBy(statement)];
      const outer = unique(namesIn(node)).filter((name) => !own.includes(name));
      const captured = outer.filter((name) => around.includes(name) && !topLevel.includes(name));
      return { node, statement, outer, captured };
    });
}

/** The statements that only the CPU needs, and the names that they and the methods need of those that stay. */
function divide(statements, methods, { forBackend, forOthers }) {
  const declarerOf = new Map(statements.flatMap((it) => namesDeclaredBy(it).map((name) => [name, it])));
  const usesOf = new Map(statements.map((it) => [it, namesIn(it, isLiftable)]));
  const declarersOf = (names) => names.flatMap((name) => declarerOf.get(name) ?? []);
  const withAllTheyUse = (roots) => {
    const found = new Set(roots);
    for (const statement of found) for (const used of declarersOf(usesOf.get(statement))) found.add(used);
    return found;
  };
  const wanted = [...methods.flatMap(({ outer }) => outer), ...forBackend];
  const usedOnCpu = withAllTheyUse(declarersOf(wanted));
  const staying = withAllTheyUse([
    ...statements.filter((it) => !usedOnCpu.has(it) || assignsOutside(it)),
    ...methods.map(({ statement }) => statement),
    ...declarersOf(forOthers),
  ]);
  const moving = statements.filter((it) => !staying.has(it));
  const needed = unique([...wanted, ...moving.flatMap((it) => usesOf.get(it))]);
  return { moving, shared: needed.filter((name) => staying.has(declarerOf.get(name))) };
}

/** `code` with `[node, text]` edits made, and the rest put through `rest`. */
function edited(code, edits, rest = (text) => text) {
  let [result, at] = ['', 0];
  for (const [{ start, end }, text] of edits.toSorted(([a], [b]) => a.start - b.start)) {
    result += rest(code.slice(at, start)) + text;
    at = end;
  }
  return result + rest(code.slice(at));
}

export function liftCpuMethods(chunks) {
  const chunkWith = (file) => chunks.find(({ code }) => code.includes(`\n// ${file}\n`));
  const [first, backend] = ['src/api/engine.ts', 'src/cpu/cpu-backend.ts'].map(chunkWith);
  const others = chunks.filter((it) => it !== first && it !== backend);
  const statements = parseAst(first.code).body;
  const exportList = statements.pop();
  const ownName = new Map(exportList.specifiers.map(({ exported, local }) => [exported.name, local.name]));
  const exportsFor = (importers) => unique(importers.flatMap((it) => namesImported(it, first)));
  const ownNamesFor = (importers) => exportsFor(importers).map((name) => ownName.get(name));
  const specifiersFor = (importers) => exportsFor(importers).map((name) => `${ownName.get(name)} as ${name}`);
  const methods = statements.flatMap(methodsIn);
  const { moving, shared } = divide(statements, methods, {
    forBackend: ownNamesFor([backend]),
    forOthers: ownNamesFor(others),
  });

  const textOf = ({ start, end }) => first.code.slice(start, end);
  const stubOf = ({ captured }, i) => `/* @__PURE__ */ $later(${i}${captured.length ? `, () => [${captured}]` : ''})`;
  const left = edited(first.code, [
    ...methods.map((method, i) => [method.node, `cpu: ${stubOf(method, i)}${blank(textOf(method.node))}`]),
    ...moving.map((it) => [it, blank(textOf(it))]),
    [
      exportList,
      `${LATER} export { ${['$methods', ...specifiersFor(others), ...shared.map((it) => `${it} as $${it}`)]} };`,
    ],
  ]);
  const pieces = [
    ...methods.map(({ node, captured }, i) => [node, `$lifted[${i}] = (${captured}) => ({ ${textOf(node)} }).cpu;`]),
    ...moving.map((it) => [it, textOf(it)]),
  ];
  const firstName = `./${basename(first.path)}`;
  const taken = [
    `var $lifted = [];${edited(first.code, pieces, blank)}`,
    `import { ${['$methods', ...shared.map((it) => `$${it} as ${it}`)]} } from "${firstName}";`,
    `export { ${['$lifted', '$methods', ...specifiersFor([backend])]} };`,
  ];
  // The backend fills the table itself, since a bundler may drop a module that is imported for its effects.
  const filling = `import { $lifted, $methods } from "./${NEW_CHUNK}"; $methods.push(...$lifted);`;
  return [
    { ...first, code: left },
    { ...first, path: join(dirname(first.path), NEW_CHUNK), code: taken.join('\n') },
    { ...backend, code: `${backend.code.replaceAll(firstName, `./${NEW_CHUNK}`)}\n${filling}` },
    ...others,
  ];
}
