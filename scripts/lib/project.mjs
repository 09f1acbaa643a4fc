// Set-up that the npm scripts share. It runs before anything is installed, so it uses Node's modules alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** From the project's root, with forward slashes. */
export function pathOf(file) {
  return relative(root, file).replaceAll(sep, '/');
}

/** Paths in that form. */
export function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`))
    .sort();
}

function buildInputs() {
  const sources = ['src', 'playground'].flatMap(filesUnder).filter((path) => !path.startsWith('src/generated/'));
  return [...sources, 'package.json', 'tsconfig.json', 'scripts/build.mjs', ...filesUnder('scripts/lib')];
}

export function fingerprint(paths = buildInputs()) {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(path).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}

export function isFresh(stampPath, stamp) {
  return existsSync(join(root, stampPath)) && readFileSync(join(root, stampPath), 'utf8') === stamp;
}

export function markFresh(stampPath, stamp) {
  writeFileSync(join(root, stampPath), stamp);
}

/** Runs a command and ends this process if it fails. By default its output goes to stderr: stdout may be a picture. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (error) console.error(`cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the dependencies and builds, where either is out of date. */
export function ensureBuilt() {
  const locked = fingerprint(['package-lock.json']);
  if (!isFresh('node_modules/.stamp', locked)) {
    console.error('Installing dependencies…');
    run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'], {
      shell: process.platform === 'win32',
    });
    markFresh('node_modules/.stamp', locked);
  }
  if (!isFresh('dist/.stamp', fingerprint()) || !existsSync(join(root, 'src/generated'))) {
    console.error('Building…');
    run(process.execPath, ['scripts/build.mjs']);
  }
}
