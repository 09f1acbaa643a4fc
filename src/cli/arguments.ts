import { existsSync, readFileSync } from 'node:fs';
import { pathOfBytes, realpathSync } from '../node/fs.js';

const COMMAND_LINE = '/proc/self/cmdline';
const LOST_BYTE = '\ufffd';

/** The command's arguments. Node loses the bytes of a file name that is not UTF-8, but Linux still has them. */
export function readArguments(): string[] {
  const args = process.argv.slice(2);
  if (!args.some((it) => it.includes(LOST_BYTE)) || !existsSync(COMMAND_LINE)) return args;
  return pathOfBytes(readFileSync(COMMAND_LINE))
    .split('\0')
    .slice(-args.length - 1, -1);
}

/** The same goes for the working folder, from which `node:path` resolves every relative path. */
export function restoreWorkingFolder(): void {
  if (!process.cwd().includes(LOST_BYTE)) return;
  const folder = realpathSync('.');
  process.cwd = () => folder;
}
