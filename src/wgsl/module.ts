// A shader is put together from modules. The build turns each .wgsl file into one, and follows its two directives:
//
//   #import name, name from path    takes in another file, or names from `abi`. With `as source`, the file is a
//                                   template, and `source` stands for each `image` in it.
//   #expect NAME, name              says what must come from outside: a constant of the spec, or another module's name.
import { newId } from '../core/ids.js';
import { LruCache } from '../core/lru-cache.js';

export interface WgslModule {
  /** Short, and the same only for the same code. */
  readonly key: string;
  /** In a page, these and the code are empty until `load` has finished. */
  readonly imports: readonly WgslModule[];
  /** Without its imports. */
  code(): string;
  /** Gives nothing once the code is there. */
  load?(): Promise<unknown> | undefined;
}

/** Each is declared in WGSL under its name: a number or a truth as a constant, and text as an alias of that type. */
export type Constants = Readonly<Record<string, number | boolean | string>>;

export function fileModule(key: string | number, text: string, ...imports: WgslModule[]): WgslModule {
  return { key: `${key}`, imports, code: () => text };
}

/** Gives a folder's files by their keys, each as its text and then its imports. */
type Download = () => Promise<{ default: Readonly<Record<number, [string, ...WgslModule[]]>> }>;

/** Several downloads may name one file. */
const deferredFiles: WgslModule[] = [];

/** A .wgsl file in a page, which downloads it only when a pipeline is compiled, since plans need only the key. */
export function deferredModule(key: number, download: Download): WgslModule {
  const imports: WgslModule[] = [];
  let text: string | undefined;
  const fill = async (): Promise<void> => {
    const [ownText, ...ownImports] = (await download()).default[key];
    await loadAll(ownImports);
    Object.assign(imports, ownImports);
    text = ownText;
  };
  const load = (): Promise<void> | undefined => (text === undefined ? fill() : undefined);
  deferredFiles[key] ??= { key: `${key}`, imports, code: () => text ?? '', load };
  return deferredFiles[key];
}

export function instanceOf(template: WgslModule, name: string): WgslModule {
  const code = (): string =>
    template
      .code()
      .replace(/\bimage(?=[A-Z[:])/g, name)
      .replace(/\bIMAGE_/g, `${name.toUpperCase()}_`);
  return { ...template, key: `${template.key}:${name}`, code };
}

/** Code that is written at run time, and only when a shader is linked. */
export function generatedModule(key: string, code: () => string): WgslModule {
  return { key, imports: [], code };
}

/** Users' code makes a new one with every edit. */
const textModules = new LruCache<string, WgslModule>(256);

/** The same text gives the same module, and so the same pipelines. */
export function textModule(text: string): WgslModule {
  return textModules.getOrCreate(text, () => generatedModule(`text ${newId()}`, () => text));
}

/** The modules and all that they import, each once. */
export function withImports(modules: readonly WgslModule[], found = new Map<string, WgslModule>()): WgslModule[] {
  for (const module of modules) {
    if (found.has(module.key)) continue;
    found.set(module.key, module);
    withImports(module.imports, found);
  }
  return [...found.values()];
}

export function codeOfModules(modules: readonly WgslModule[], constants: Constants): string {
  const declarations = Object.entries(constants).map(
    ([name, value]) => `${typeof value === 'string' ? 'alias' : 'const'} ${name} = ${value};`,
  );
  return [...declarations, ...withImports(modules).map((module) => module.code())].join('\n');
}

/** A module and its imports as one text, with the constants that they expect. */
export function withConstants(module: WgslModule, constants: Constants): WgslModule {
  return wrapping([module], module.key + keyOfConstants(constants), () => codeOfModules([module], constants));
}

/** Code that is made from the text of other modules, and so has to wait for the same downloads. */
export function wrapping(modules: readonly WgslModule[], key: string, code: () => string): WgslModule {
  return { key, imports: [], code, load: () => loadAll(modules) };
}

/** Gives nothing where the modules are there already. */
export function loadAll(modules: readonly WgslModule[]): Promise<unknown> | undefined {
  const loading = withImports(modules).flatMap((module) => module.load?.() ?? []);
  return loading.length > 0 ? Promise.all(loading) : undefined;
}

export function keyOfConstants(constants: Constants = {}): string {
  let key = '';
  for (const name in constants) key += ` ${name}=${constants[name]}`;
  return key;
}
