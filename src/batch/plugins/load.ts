// A plugin is a module whose default export is an operation, or a list of them. Its operations remember their file, so
// that a batch's threads can load them too, and a digest of their code, so that a journal can tell when it has changed.
import { pathToFileURL } from 'node:url';
import { isPlainObject, KilnError, reasonOf, show } from '../../core/errors.js';
import { invalidParameter } from '../../core/parameters.js';
import { readFailure } from '../../node/files.js';
import { realpath } from '../../node/fs.js';
import type { OperationLike } from '../../operations/custom.js';
import { isPath } from '../paths.js';
import { examinePlugin } from './sources.js';

/** By real path. Node runs a module only once, so its digest must stay that of the first time. */
const loaded = new Map<string, OperationLike[]>();

/** Runs plugins, as `--plugin` does, and gives their operations for `createEngine({ operations })`. */
export async function loadPlugins(files: string | readonly string[]): Promise<OperationLike[]> {
  const names = [files].flat();
  if (!names.every(isPath)) throw invalidParameter('loadPlugins', 'the files', 'paths', files);
  const operations = new Set<OperationLike>();
  for (const name of names) {
    const path = await realpath(name).catch((error) => Promise.reject(readFailure(name, error)));
    const found = loaded.get(path) ?? (await loadPlugin(name, path));
    loaded.set(path, found);
    for (const operation of found) operations.add(operation);
  }
  return [...operations];
}

async function loadPlugin(name: string, path: string): Promise<OperationLike[]> {
  const plugin = await examinePlugin(path);
  const exports = await unlessStuck(import(pathToFileURL(path).href)).catch((cause: unknown) => {
    const message = `${name} failed to load: ${reasonOf(cause)}${whereabouts(cause, name, path)}`;
    throw new KilnError('invalid-operation', message, { cause });
  });
  // A module that was compiled to CommonJS has its default export one further in.
  const exported = exports.default?.__esModule ? exports.default.default : exports.default;
  const operations = [exported].flat();
  if (operations.length > 0 && operations.every(isPlainObject)) {
    return operations.map((operation) => ({ ...(operation as object as OperationLike), plugin }));
  }
  const got = exported === undefined ? 'none' : show(exported);
  throw new KilnError(
    'invalid-operation',
    `${name}: the default export must be an operation or a list of them, got ${got}`,
  );
}

/** Where a module awaits what never comes, Node would end as if all were done. */
function unlessStuck<T>(loading: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error('it awaits something that never finishes'));
    process.once('beforeExit', giveUp);
    loading.then(resolve, reject).finally(() => process.off('beforeExit', giveUp));
  });
}

/** The command prints no stack, so the message says where to look. Node gives no line for a mistake in a module's syntax. */
function whereabouts(error: unknown, name: string, path: string): string {
  if (!(error instanceof Error)) return '';
  if (/import statement|token 'export'/.test(error.message)) return '; end its name in .mjs';
  const [, after] = error.stack?.split(`${pathToFileURL(path).href}:`) ?? [];
  if (after) return ` (line ${Number.parseInt(after, 10)})`;
  return error instanceof SyntaxError ? `; "node --check ${name}" shows the line` : '';
}
