import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Runs a script of the benchmark in a process of its own, and gives what it printed. */
export async function runScript(path, args, env) {
  const script = fileURLToPath(new URL(`../${path}`, import.meta.url));
  return (
    await promisify(execFile)(process.execPath, [script, ...args.map(String)], { env: { ...process.env, ...env } })
  ).stdout;
}
