import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isFolder, isWithin, portableWay } from '../batch/paths.js';
import { KilnError } from '../core/errors.js';
import { readFailure } from '../node/files.js';
import { lstatSync, realpathSync } from '../node/fs.js';

/** The folder that all machines see, each perhaps under another path. */
export class SharedFolder {
  readonly path: string;

  constructor(path: string) {
    if (!isFolder(path)) throw new KilnError('invalid-parameter', `--root must be a folder, got ${path}`);
    this.path = realpathSync(path);
  }

  /** A job's name for a path on this machine. */
  nameOf(path: string): string {
    return portableWay(this.path, this.#confine(resolve(path), path));
  }

  /** Where a job's name leads on this machine, with no link left in it. */
  locate(name: string): string {
    const path = join(this.path, name);
    if (isAbsolute(name) || !isWithin(this.path, path)) throw outside(name);
    return this.#confine(path, name);
  }

  #confine(path: string, name: string): string {
    const real = realPathOf(path, name);
    if (!isWithin(this.path, real)) throw outside(name);
    return real;
  }
}

/** The end of the path need not exist yet. */
function realPathOf(path: string, name: string): string {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch (error) {
    // A link to nothing ends here: there is no telling where it will lead.
    throw readFailure(name, error);
  }
  return path === dirname(path) ? path : join(realPathOf(dirname(path), name), basename(path));
}

function outside(name: string): KilnError {
  return new KilnError('invalid-parameter', `${name} leads outside the shared folder, which --root names`);
}
