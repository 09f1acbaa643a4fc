import { statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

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
