import { dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import { statSync } from '../node/fs.js';

export function isPath(value: unknown): value is string {
  return typeof value === 'string' && value !== '' && !value.includes('\0');
}

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** By the names alone. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from a folder to a path, with `/` between its parts on every system. */
export function portableWay(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

/** The deepest folder that holds both, which are absolute. Two Windows drives have none, which is the empty path. */
export function commonFolder(one: string, other: string): string {
  if (parse(one).root.toLowerCase() !== parse(other).root.toLowerCase()) return '';
  return isWithin(one, other) ? one : commonFolder(dirname(one), other);
}

/** The way down from a result of `commonFolder`. From the empty path, it starts with the drive's letter or the share. */
export function wayDown(base: string, folder: string): string {
  const { root } = parse(folder);
  return base ? relative(base, folder) : join(...root.split(/[:?\\/]/), relative(root, folder));
}
