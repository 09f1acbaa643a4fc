// The command and a batch's threads are bundles of their own. There, a plugin's `import … from 'kiln-gpu'` is answered
// with the running copy: the plugin then needs no node_modules, and its nodes are of the engine's own version.
import module from 'node:module';
import type { OperationLike } from '../../operations/custom.js';

const PACKAGE = 'kiln-gpu';

type Resolve = (specifier: string, context: { conditions: string[] }, next: (...args: unknown[]) => unknown) => unknown;

/** `loadPlugins` for a thread that Kiln owns. It hooks every later import, which a caller's program would not thank it for. */
export async function loadPluginsHere(files: readonly string[]): Promise<OperationLike[]> {
  if (files.length === 0) return [];
  answerImportsWith(await import('../../node/index.js'));
  return (await import('./load.js')).loadPlugins(files);
}

function answerImportsWith(exports: object): void {
  Object.assign(globalThis, { [Symbol.for(PACKAGE)]: exports });
  const url = moduleUrl(`export const { ${Object.keys(exports)} } = globalThis[Symbol.for('${PACKAGE}')];`);
  const answer = { url, shortCircuit: true };
  const resolve: Resolve = (specifier, context, next) =>
    specifier === PACKAGE && [...context.conditions].includes('import') ? answer : next(specifier, context);
  const { registerHooks } = module as { registerHooks?(hooks: { resolve: Resolve }): void };
  if (registerHooks) registerHooks({ resolve });
  else {
    // Before Node 22.15, a hook is a module, which runs on a thread of its own.
    const hook = `(specifier, context, next) => specifier === '${PACKAGE}' ? ${JSON.stringify(answer)} : next(specifier, context)`;
    module.register(moduleUrl(`export const resolve = ${hook};`));
  }
}

function moduleUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
