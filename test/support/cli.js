import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/kiln.cjs');
const BUILT_ENTRY = pathToFileURL(join(ROOT, 'dist/node/index.js')).href;

/** An empty folder that is removed after the test. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `bytes` is stdout as it came. Options are those of `spawnSync`. */
export function runCommand(command, args, options) {
  const { status, stdout, stderr } = spawnSync(command, args, { timeout: 150_000, maxBuffer: 2 ** 28, ...options });
  return { status, bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
}

/** Runs the built `kiln` command. */
export function runKiln(args, options) {
  return runCommand(process.execPath, [CLI, ...args], options);
}

/** Runs a module, in a process of its own, in which `createEngine` is imported already. */
export function runScript(source, options) {
  const script = `import { createEngine } from ${JSON.stringify(BUILT_ENTRY)};\n${source}`;
  return runCommand(process.execPath, ['--input-type=module', '-e', script], options);
}

/**
 * Starts `kiln`, which is killed after the test. `exited` gives what `runKiln` does, and `until` waits for stderr to
 * match a pattern.
 */
export function startKiln(args, options) {
  const child = spawn(process.execPath, [CLI, ...args], options);
  const output = { stdout: '', stderr: '' };
  for (const name in output) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const exited = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => kill());
  const until = async (pattern) => {
    let hasEnded = false;
    while (!pattern.test(output.stderr)) {
      if (hasEnded) throw new Error(`kiln ended before it printed ${pattern}:\n${output.stderr}`);
      hasEnded = await Promise.race([once(child.stderr, 'data').then(() => false), exited.then(() => true)]);
    }
  };
  return { exited, kill, until, output, pid: child.pid, stdin: child.stdin };
}
