import { spawnSync } from 'node:child_process';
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
