// A kernel has its `gpu` and `cpu` methods side by side, and a page with a GPU needs no `cpu` one. So those
// leave the first chunk, with all that only they use, for a chunk for each family. The `gpu` ones stay, since `explain`
// lists their dispatches and cannot wait.
//
//   first chunk   cpu: methodStub($cpu_array, 7, () => [input, type])
//   new chunk     $lifted[7] = (input, type) => ({ cpu(pass) { … } }).cpu;
//
// In esbuild's unminified output no name hides another, so a name alone says what it refers to. Each line keeps its
// number in every chunk, so one source map serves them.
import { basename, dirname, join } from 'node:path';
import { parseAst } from 'vite';
import { chunkWith, edited, gap, sourceFinder } from './chunk-edits.mjs';
import { namesImported } from './chunk-links.mjs';
import { assignsOutside, namesDeclaredBy, namesDeclaredIn, namesIn, nodesIn } from './syntax.mjs';

/** The chunk for what the backend itself uses, or several families do. */
const SHARED = 'cpu';

const unique = (list) => [...new Set(list)];

/** By family, such as `kernels/filter`. Finer chunks would save less than their names take. */
function chunkFor(file) {
  const [, layer, family] = file.split('/');
  return `cpu_${layer === 'kernels' ? family : 'kit'}`;
}

/** Each has the names that it takes from outside, and those of them that the functions round it declare. */
function methodsIn(statement, isMethod) {
  const nodes = nodesIn(statement, isMethod);
  const functions = nodes.filter(({ type }) => type.includes('Function'));
  const definers = nodes.filter(({ callee }) => /^define[A-Z]/.test(callee?.name));
  return nodes.filter(isMethod).flatMap((node) => {
    const isDefinition = definers.some((call) => call.arguments[0].properties?.includes(node));
    // Any other method at the top level would be wanted as the page loads, so it stays.
    if (!isDefinition && !functions.some(({ start, end }) => start < node.start && node.end <= end)) return [];
    const [own, around, topLevel] = [namesDeclaredIn(node), namesDeclaredIn(statement), namesDeclaredBy(statement)];
    const outer = unique(namesIn(node)).filter((name) => !own.includes(name));
    const captured = outer.filter((name) => around.includes(name) && !topLevel.includes(name));
    return { node, statement, outer, captured, isDefinition };
  });
}

/** The chunk of each statement that moves. `needs` has the statements that each chunk uses, and `fixed` must stay. */
function placeStatements(uses, needs, fixed) {
  const withAllTheyUse = (roots) => {
    const found = new Set(roots);
    for (const statement of found) for (const used of uses.get(statement)) found.add(used);
    return found;
  };
  const reached = Array.from(needs, ([chunk, statements]) => [chunk, withAllTheyUse(statements)]);
  const homeOf = (statement) => {
    const users = reached.flatMap(([chunk, used]) => (used.has(statement) ? chunk : []));
    return users.length > 1 ? SHARED : users[0];
  };
  const statements = [...uses.keys()];
  const staying = withAllTheyUse([...fixed, ...statements.filter((it) => !homeOf(it) || assignsOutside(it))]);
  return new Map(statements.filter((it) => !staying.has(it)).map((it) => [it, homeOf(it)]));
}

/** In a definition it is a getter, so that a method is wanted when its kernel is used, and not when it is defined. */
function stubOf({ captured, isDefinition, chunk }, number) {
  const stub = `methodStub($${chunk}, ${number}, () => [${captured}])`;
  return isDefinition ? `get cpu() { return ${stub}; }` : `cpu: ${stub}`;
}

export function liftMethods(chunks) {
  const [first, cpuBackend] = ['src/api/engine.ts', 'src/cpu/cpu-backend.ts'].map((it) => chunkWith(chunks, it));
  const others = chunks.filter((it) => it !== first && it !== cpuBackend);
  const statements = parseAst(first.code).body;
  const exportList = statements.pop();
  const ownName = new Map(exportList.specifiers.map(({ exported, local }) => [exported.name, local.name]));
  const exportsFor = (importers) => unique(importers.flatMap((it) => namesImported(it, first)));
  const ownNamesFor = (importers) => exportsFor(importers).map((name) => ownName.get(name));
  const specifiersFor = (importers) => exportsFor(importers).map((name) => `${ownName.get(name)} as ${name}`);
  const declarerOf = new Map(statements.flatMap((it) => namesDeclaredBy(it).map((name) => [name, it])));
  const declarersOf = (names) => names.flatMap((name) => declarerOf.get(name) ?? []);
  const fileOf = sourceFinder(first);
  const textOf = ({ start, end }) => first.code.slice(start, end);

  function isMethod(node) {
    const { type, key, value, shorthand } = node;
    if (type !== 'Property' || key.name !== 'cpu') return false;
    const isFunction = ((!shorthand && declarerOf.get(value.name)) || value).type.includes('Function');
    return isFunction && !assignsOutside(node) && !nodesIn(node).some((it) => it.type === 'ThisExpression');
  }
  const methods = statements
    .flatMap((it) => methodsIn(it, isMethod))
    .map((it) => ({ ...it, chunk: chunkFor(fileOf(it.node)) }));
  const lifted = new Set(methods.map(({ node }) => node));
  const namesUsedBy = new Map(statements.map((it) => [it, namesIn(it, (node) => lifted.has(node))]));
  const namesWanted = new Map([[SHARED, ownNamesFor([cpuBackend])]]);
  for (const { chunk, outer } of methods) namesWanted.set(chunk, [...(namesWanted.get(chunk) ?? []), ...outer]);
  const asStatements = (names) => new Map(Array.from(names, ([key, list]) => [key, declarersOf(list)]));
  const fixed = [...methods.map((it) => it.statement), ...declarersOf([...ownNamesFor(others), 'methodStub'])];
  const homes = placeStatements(asStatements(namesUsedBy), asStatements(namesWanted), fixed);

  // The first chunk is the home that is undefined.
  const newChunks = [...namesWanted.keys()];
  const onDemand = newChunks.filter((it) => it !== SHARED);
  const nameOf = (home) => (home ? `${home === SHARED ? 'chunk-' : ''}${home}.js` : basename(first.path));
  const movedTo = (home) => statements.filter((it) => homes.get(it) === home);
  const namesTaken = (home, takers) =>
    unique(
      takers.flatMap((it) => [...namesWanted.get(it), ...movedTo(it).flatMap((moved) => namesUsedBy.get(moved))]),
    ).filter((name) => declarerOf.has(name) && homes.get(declarerOf.get(name)) === home);
  const offeredBy = (home, takers) => namesTaken(home, takers).map((it) => `${it} as $${it}`);
  const importOf = (home, taker) =>
    `import { ${namesTaken(home, [taker]).map((it) => `$${it} as ${it}`)} } from "./${nameOf(home)}";`;

  const downloads = onDemand.map((it) => `var $${it} = new LazyModule("cpu", () => import("./${nameOf(it)}"));`);
  const left = edited(first.code, [
    ...methods.map((method, i) => [method.node, stubOf(method, i) + gap(textOf(method.node))]),
    ...Array.from(homes.keys(), (it) => [it, gap(textOf(it))]),
    [
      exportList,
      `${downloads.join(' ')} export { ${[...specifiersFor(others), ...offeredBy(undefined, newChunks)]} };`,
    ],
  ]);

  function codeOf(chunk) {
    const makerOf = ({ node, captured }, i) => `$lifted[${i}] = (${captured}) => ({ ${textOf(node)} }).cpu;`;
    const pieces = [
      ...methods.flatMap((it, i) => (it.chunk === chunk ? [[it.node, makerOf(it, i)]] : [])),
      ...movedTo(chunk).map((it) => [it, textOf(it)]),
    ];
    const code = `${edited(first.code, pieces, gap)}\n${importOf(undefined, chunk)}`;
    if (chunk !== SHARED) return `var $lifted = {};${code}\n${importOf(SHARED, chunk)}\nexport default $lifted;`;
    return `${code}\nexport { ${[...offeredBy(SHARED, onDemand), ...specifiersFor([cpuBackend])]} };`;
  }

  return [
    { ...first, code: left },
    ...newChunks.map((it) => ({ ...first, path: join(dirname(first.path), nameOf(it)), code: codeOf(it) })),
    { ...cpuBackend, code: cpuBackend.code.replaceAll(nameOf(), nameOf(SHARED)) },
    ...others,
  ];
}
