// How esbuild's unminified chunks import each other. A chunk is its `path`, its `code` and its source `map`.
import { basename } from 'node:path';

const SPECIFIER = /([\w$]+)(?: as ([\w$]+))?/g;

/** Finds each list of names that is imported from `exporter`. */
function listsFrom(exporter) {
  return new RegExp(`(?<=^import \\{)[^}]*(?=\\} from "[^"]*/${basename(exporter.path)}")`, 'gm');
}

export function namesImported(importer, exporter) {
  const lists = importer.code.match(listsFrom(exporter)) ?? [];
  return lists.flatMap((list) => Array.from(list.matchAll(SPECIFIER), ([, name]) => name));
}

/** `importer`, for an exporter whose names have changed as `newNames` says. */
export function relinked(importer, exporter, newNames) {
  const renamed = (list) => list.replace(SPECIFIER, (_, name, local = name) => `${newNames.get(name)} as ${local}`);
  return { ...importer, code: importer.code.replace(listsFrom(exporter), renamed) };
}
