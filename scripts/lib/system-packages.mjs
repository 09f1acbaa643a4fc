// What the tests need from the system, beyond npm's packages.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { root, run } from './project.mjs';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';

/** Installs Debian packages as root, and otherwise stops with the command that does. */
function installPackages(packages, purpose) {
  const install = ['install', '-y', '--no-install-recommends', ...packages];
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) {
    console.error(`The tests need ${purpose}. On Debian, this installs it:\n\n  sudo apt-get ${install.join(' ')}\n`);
    process.exit(1);
  }
  console.error(`Installing ${purpose}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['-qq', ...install], { env, stdio: ['ignore', 'ignore', 2] });
}

function hasAdapter(env) {
  const { stdout } = spawnSync(process.execPath, ['dist/cli/main.js', 'devices', '--json'], { cwd: root, env });
  return Boolean(stdout.length && JSON.parse(stdout).gpu);
}

/** An environment in which there is a WebGPU adapter: the machine's own, or else Chromium's software driver. */
export function environmentWithAdapter() {
  if (hasAdapter(process.env)) return process.env;
  const env = { ...process.env, VK_ICD_FILENAMES: SWIFTSHADER, VK_DRIVER_FILES: SWIFTSHADER };
  if (!hasAdapter(env)) installPackages(['chromium', 'libvulkan1'], 'a WebGPU adapter, or a software driver');
  return env;
}

/** Installs the Debian package of the same name, unless one of `commands` is on the PATH. */
export function ensureProgram(commands, purpose) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  if (commands.some((command) => folders.some((folder) => existsSync(join(folder, command))))) return;
  installPackages([commands[0]], purpose);
}

/** The tests of text know the widths of DejaVu's letters. */
export function ensureFonts() {
  const { stdout } = spawnSync('fc-list', ['DejaVu Sans Mono']);
  if (!stdout?.length) installPackages(['fontconfig', 'fonts-dejavu-core'], 'the DejaVu fonts');
}

/** Installs a package from conda-forge in a folder of its own, unless it is there already, and gives that folder. */
export function ensureCondaPackage(spec) {
  const folder = join(homedir(), '.cache/kiln-gpu', spec.replace('=', '-'));
  const stamp = join(folder, '.installed');
  if (existsSync(stamp)) return folder;
  if (spawnSync('micromamba', ['--version']).status !== 0) {
    console.error(`The tests need ${spec} from conda-forge. Put micromamba on the PATH, and they install it.`);
    process.exit(1);
  }
  console.error(`Installing ${spec}…`);
  rmSync(folder, { recursive: true, force: true });
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', spec]);
  writeFileSync(stamp, '');
  return folder;
}

/** Gives the path of conda-forge's Firefox, which links to the system's GTK and ALSA even when it is headless. */
export function ensureFirefox() {
  const program = join(ensureCondaPackage('firefox=157'), 'bin/firefox');
  if (spawnSync(program, ['--version']).status !== 0)
    installPackages(['libgtk-3-0', 'libasound2', 'libx11-xcb1'], 'the libraries that Firefox links to');
  return program;
}
