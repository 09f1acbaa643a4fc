import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { temporaryFolder } from './cli.js';

/** A PPM file of one grey. Kiln reads a file by its content, so it serves under any name. */
export function grayFile(level, width = 2, height = 1) {
  return Buffer.concat([Buffer.from(`P6\n${width} ${height}\n255\n`), Buffer.alloc(3 * width * height, level)]);
}

/** The level of a binary Netpbm file's last value. */
export function levelOf(...path) {
  return readFileSync(join(...path)).at(-1);
}

/** A .cube file that maps every colour to one grey. */
export function flatCube(level) {
  return `LUT_1D_SIZE 2\n${`${level / 255} ${level / 255} ${level / 255}\n`.repeat(2)}`;
}

/** `files` has each file's content by its path. A number stands for a picture of that grey. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'number' ? grayFile(content) : content);
  }
  return folder;
}

/** A temporary folder with these files. */
export function folderWith(files) {
  return writeFiles(temporaryFolder(), files);
}

/** Pictures in `in/`, each of another grey. */
export function manyFiles(count, side) {
  const entries = Array.from({ length: count }, (_, i) => [`in/${i % 3}/${i}.ppm`, grayFile(i % 256, side, side)]);
  return Object.fromEntries(entries);
}

/** The paths of all the files below a folder, hidden ones too, in order. */
export function filesIn(...path) {
  const folder = join(...path);
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath ?? entry.path, entry.name)).replaceAll('\\', '/'))
    .sort();
}

/** The content of each file below a folder, by its path. */
export function contentsOf(...path) {
  return Object.fromEntries(filesIn(...path).map((name) => [name, readFileSync(join(...path, name), 'latin1')]));
}
