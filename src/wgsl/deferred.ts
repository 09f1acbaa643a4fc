// The browser's build leaves the functions of most .wgsl files out of the first download. Their declarations stay, so
// shaders link, and plans are recorded and explained, as usual. Only compiling a pipeline has to wait.

import { asKilnError } from '../core/errors.js';

/** The line that stands for a file's functions. */
const STAND_IN = /^.*\/\/ deferred (\d+)$/gm;

const loaders: (() => Promise<string>)[] = [];

/** Gives the text of a .wgsl file. `head` ends with the `@workgroup_size` of its entry point, where it has one. */
export function deferFunctions(head: string, load: () => Promise<string>): string {
  return `${head} // deferred ${loaders.push(load) - 1}\n`;
}

export function hasDeferred(code: string): boolean {
  return code.search(STAND_IN) >= 0;
}

export async function withDeferred(code: string): Promise<string> {
  try {
    const functions = await Promise.all(Array.from(code.matchAll(STAND_IN), ([, id]) => loaders[Number(id)]()));
    return code.replace(STAND_IN, () => functions.shift() as string);
  } catch (error) {
    throw asKilnError(error, 'read-failed', 'cannot load a shader');
  }
}
