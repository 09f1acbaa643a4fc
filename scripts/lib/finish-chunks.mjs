// Takes out of esbuild's chunks what gzip cannot: hashes, second names for what they share, and what Terser finds.
// No edit moves code that has a mapping, so the source maps stay true.
import { basename } from 'node:path';
import { minify } from 'terser';
import { namesImported, relinked } from './chunk-links.mjs';
import { liftMethods } from './lift-methods.mjs';
import { liftProse } from './lift-prose.mjs';

/** Gives each chunk a number for its hash. Their folder has a hash for them all. */
function withoutHashes(chunks) {
  const names = new Map();
  const counts = {};
  for (const [name, stem] of chunks.flatMap(({ path }) => [...basename(path).matchAll(/^(.+)-[A-Z\d]{8}\.js$/g)])) {
    counts[stem] = (counts[stem] ?? 0) + 1;
    names.set(name, `${stem}-${counts[stem]}.js`);
  }
  const shortened = (name) => names.get(name) ?? name;
  return chunks.map(({ path, code, map }) => ({
    path: path.replace(/[\w-]+\.js$/, shortened),
    code: code.replace(/(?<=\/)([\w-]+\.js)"/g, (old, name) => `${shortened(name)}"`.padEnd(old.length)),
    map,
  }));
}

async function minified({ path, code, map }) {
  const sourceMap = { content: map, url: `${basename(path)}.map`, includeSources: true };
  return { path, ...(await minify(code, { module: true, ecma: 2022, compress: { passes: 3 }, sourceMap })) };
}

/** Has a minified chunk export things by the names that they have in it, and notes those in `newNames`. */
function withoutAliases(chunk, newNames) {
  const code = chunk.code.replace(/(?<=export\{)[^}]*(?=\};\n\/\/#)/, (list) => {
    for (const [own, alias = own] of list.split(',').map((it) => it.split(' as '))) newNames.set(alias, own);
    return [...new Set(newNames.values())].join();
  });
  return { ...chunk, code };
}

/** From esbuild's output files, which must keep their names and their white space, to the chunks to write. */
export async function finishChunks(outputFiles) {
  const texts = new Map(outputFiles.map(({ path, text }) => [path, text]));
  const paths = [...texts.keys()].filter((path) => path.endsWith('.js'));
  const chunks = paths.map((path) => ({ path, code: texts.get(path), map: texts.get(`${path}.map`) }));
  let waiting = liftMethods(liftProse(withoutHashes(chunks)));
  const finished = [];
  // An entry point's exports are asked for at run time, so they keep their names.
  const isShared = ({ path }) => basename(path).startsWith('chunk-');
  while (waiting.some(isShared)) {
    const shared = waiting.filter(isShared);
    const next = shared.find((chunk) => shared.every((other) => namesImported(chunk, other).length === 0));
    const newNames = new Map();
    finished.push(withoutAliases(await minified(next), newNames));
    waiting = waiting.filter((it) => it !== next).map((it) => relinked(it, next, newNames));
  }
  return [...finished, ...(await Promise.all(waiting.map(minified)))];
}
