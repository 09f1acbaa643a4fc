// A peer in another language runs as a process of its own, which idles while anything else is timed. It reads a request
// from each line, and answers with a line that starts with `ok` or `error`.
//
//   version                                the library's
//   load WIDTH HEIGHT FILE...              takes each file as an input of that many 32-bit words
//   prepare SETTING TASK [PARAMETER...]    gets ready to run a task on the inputs
//   time REPEATS                           runs it back to back, and answers with the milliseconds for one
//   sample COUNT STEP                      answers with every STEP-th word of its result

import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const BINARIES = pathOf('../../node_modules/.cache/kiln-bench');

let folder;
const files = new WeakMap();
let fileCount = 0;

function workFolder() {
  if (!folder) process.on('exit', () => rmSync(folder, { recursive: true }));
  folder ??= mkdtempSync(join(tmpdir(), 'kiln-bench-'));
  return folder;
}

/** All drivers read one file, so they get the very data that Kiln does. */
function fileOf(array) {
  if (!files.has(array)) {
    files.set(array, `input-${fileCount++}`);
    writeFileSync(join(workFolder(), files.get(array)), array);
  }
  return files.get(array);
}

class Driver {
  #child;
  #answers;
  #complaint = '';
  #loaded;

  constructor(command, args) {
    this.#child = spawn(command, args, { cwd: workFolder() });
    this.#answers = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    const complain = (text) => {
      this.#complaint = String(text).trim().split('\n').at(-1) || this.#complaint;
    };
    this.#child.on('error', complain).stderr.on('data', complain);
    // A driver that has died shows in the answer that it does not give.
    this.#child.stdin.on('error', () => {});
    this.ended = new Promise((resolve) => this.#child.on('close', resolve));
  }

  async ask(...words) {
    this.#child.stdin.write(`${words.join(' ')}\n`);
    const { value: answer } = await this.#answers.next();
    if (answer?.startsWith('ok')) return answer.slice(2).trim();
    if (answer === undefined) await this.ended;
    throw new Error(answer?.replace(/^error /, '') ?? (this.#complaint || 'its process ended'));
  }

  async prepare({ width, height, inputs }, task, setting) {
    const request = ['load', width, height, ...inputs.map(fileOf)].join(' ');
    if (request !== this.#loaded) await this.ask(request);
    this.#loaded = request;
    await this.ask('prepare', setting, ...task);
    return {
      time: async (repeats) => Number(await this.ask('time', repeats)),
      sample: async (count, step) => Uint32Array.from((await this.ask('sample', count, step)).split(' ')),
    };
  }

  close() {
    this.#child.stdin.end();
    return this.ended;
  }
}

async function start(command, args) {
  const driver = new Driver(command, args);
  return Object.assign(driver, { version: await driver.ask('version') });
}

export function startPython(script) {
  return start(process.env.PYTHON ?? 'python3', ['-B', pathOf(`python/${script}`)]);
}

/** Compiles a driver, unless the same source has been compiled before. */
export async function startCuda(source, libraries = []) {
  const path = pathOf(`cuda/${source}`);
  const hash = createHash('sha1')
    .update(readFileSync(path))
    .update(readFileSync(pathOf('cuda/driver.cuh')));
  const binary = join(BINARIES, `${source}-${hash.digest('hex').slice(0, 12)}`);
  if (!existsSync(binary)) {
    mkdirSync(BINARIES, { recursive: true });
    const flags = ['-O3', '-std=c++17', '-arch=native', ...libraries.map((name) => `-l${name}`)];
    await promisify(execFile)('nvcc', [path, '-o', `${binary}.part`, ...flags]).catch(({ stderr, message }) => {
      throw new Error(stderr?.split('\n').find((line) => /error|fatal/.test(line)) ?? message);
    });
    renameSync(`${binary}.part`, binary);
  }
  return start(binary, []);
}
