// Takes out of esbuild's chunks what gzip cannot: hashes, second names for what they share, and what Terser finds.
// The edits come before Terser, on lines that hold nothing after them to map, so the source maps stay true.
import { basename } from 'node:path';
import { minify } from 'terser';

/** From each chunk's name to one with a number for its hash. Their folder has a hash for them all. */
function shortNames(paths) {
  const counts = {};
  const hashed = paths.flatMap((path) => [...basename(path).matchAll(/^(.+)-[A-Z\d]{8}\.js$/g)]);
  return new Map(
    hashed.map(([name, stem]) => {
      counts[stem] = (counts[stem] ?? 0) + 1;
      return [name, `${stem}-${counts[stem]}.js`];
    }),
  );
}

/** Spaces fill what a name has lost, so that no column moves. */
function withNames(code, names) {
  return code.replace(/([\w-]+\.js)"/g, (old, name) =>
    names.has(name) ? `${names.get(name)}"`.padEnd(old.length) : old,
  );
}

async function minified({ path, code, map }) {
  const sourceMap = { content: map, url: `${basename(path)}.map`, includeSources: true };
  return { path, ...(await minify(code, { module: true, ecma: 2022, compress: { passes: 2 }, sourceMap })) };
}

/** Has a minified chunk export things by their own names. `relink` changes an importer to match. */
function withoutAliases(chunk) {
  const ownNames = new Map();
  const code = chunk.code.replace(/(?<=export\{)[^}]*(?=\};\n\/\/#)/, (list) => {
    for (const [own, alias = own] of list.split(',').map((it) => it.split(' as '))) ownNames.set(alias, own);
    return [...new Set(ownNames.values())].join();
  });
  const lists = new RegExp(`(?<=^import \\{)[^}]*(?=\\} from "[^"]*/${basename(chunk.path)}")`, 'gm');
  const renamed = (list) =>
    list.replace(/([\w$]+)(?: as ([\w$]+))?/g, (_, alias, local = alias) => `${ownNames.get(alias)} as ${local}`);
  return { chunk: { ...chunk, code }, relink: (other) => ({ ...other, code: other.code.replace(lists, renamed) }) };
}

/** From esbuild's output files, which must keep their white space, to each module's `path`, `code` and `map`. */
export async function finishChunks(outputFiles) {
  const texts = new Map(outputFiles.map(({ path, text }) => [path, text]));
  const paths = [...texts.keys()].filter((path) => path.endsWith('.js'));
  const names = shortNames(paths);
  const chunks = paths.map((path) => ({
    path: path.replace(/[\w-]+\.js$/, (name) => names.get(name) ?? name),
    code: withNames(texts.get(path), names),
    map: texts.get(`${path}.map`),
  }));
  const first = chunks.find(({ map }) => map.includes('src/api/engine.ts"'));
  const { chunk, relink } = withoutAliases(await minified(first));
  return [chunk, ...(await Promise.all(chunks.filter((it) => it !== first).map((it) => minified(relink(it)))))];
}
