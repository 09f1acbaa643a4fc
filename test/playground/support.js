import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { expect } from 'vitest';
import { fromPage } from '../browser/page-helpers.js';
import { CLI, ROOT, temporaryFolder } from '../support/cli.js';

const run = promisify(execFile);

/** Runs `kiln play` on a free port, until `stop` is called. */
export async function startPlay(args = []) {
  const child = spawn(process.execPath, [CLI, 'play', '--port', '0', ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return { url: new URL(String(line).trim()), stop: () => child.kill() };
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000, interval: 20 });
}

export function pngOf({ width, height, data }) {
  return sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
}

export async function decoded(file, options) {
  const { data, info } = await sharp(file, options).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return fromPage({ ...info, data });
}

export function recipeText(steps) {
  return JSON.stringify({ version: 1, steps });
}

/** Gives what it prints. `kiln` stands for the body of a shell function. */
export async function runShell(kiln, script, cwd) {
  return (await run('sh', ['-c', `kiln() { ${kiln}; }\n${script}`], { cwd })).stdout;
}

/** Runs both at once, each in a copy of `folder`, and gives the bytes that each wrote to `output`. */
export async function runExported({ command, code }, folder, output) {
  const [shell, node] = [temporaryFolder(), temporaryFolder()];
  for (const copy of [shell, node]) cpSync(folder, copy, { recursive: true });
  writeFileSync(join(node, 'package.json'), '{}');
  mkdirSync(join(node, 'node_modules'));
  symlinkSync(ROOT, join(node, 'node_modules/kiln-gpu'));
  writeFileSync(join(node, 'apply.mjs'), code);
  await Promise.all([
    runShell(`"${process.execPath}" "${CLI}" "$@"`, command, shell),
    run(process.execPath, ['apply.mjs'], { cwd: node }),
  ]);
  return { command: readFileSync(join(shell, output)), code: readFileSync(join(node, output)) };
}

/** The files of a small zip file that is not compressed, by the names in its directory. */
export function unzipped(zip) {
  const files = {};
  const directoryEnd = zip.length - 22;
  for (let at = zip.readUInt32LE(directoryEnd + 16); at < directoryEnd; ) {
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    files[zip.toString('utf8', at + 46, at + 46 + nameLength)] = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    at += 46 + nameLength + extraLength + commentLength;
  }
  return files;
}

/** For the set-up that most tests share. A real click waits several frames for its target to stand still. */
export function pressAtOnce(control) {
  return control.dispatchEvent('click');
}

/** The playground in a page, as a user works it. */
export class Playground {
  constructor(page) {
    this.page = page;
    this.tab = page.getByRole('tabpanel');
    this.messages = page.locator('.messages');
    // Playwright starts to catch file choosers some time after the first listener comes.
    page.on('filechooser', () => {});
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  step(name) {
    return this.page.getByRole('listitem', { name, exact: true });
  }

  stepNames() {
    return this.page.locator('.step h3').allTextContents();
  }

  goTo(name) {
    return this.page.getByRole('tab', { name }).click();
  }

  /** Waits until a picture is open and the last frame has been drawn. */
  async settled() {
    await this.page.waitForFunction(
      () => document.querySelector('.caption b')?.title && !document.querySelector('.opening, .busy:not([hidden])'),
    );
  }

  /** A tab in the background gets one frame a second. */
  toFront() {
    return this.page.bringToFront();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Presses a control that asks for files. `files` is a folder's path, or goes from each name to its content. */
  async choose(control, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), control.click()]);
    const described = ([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content) });
    await chooser.setFiles(typeof files === 'string' ? files : Object.entries(files).map(described));
  }

  async addStep(typed) {
    await this.page.keyboard.press('Control+k');
    await this.page.getByRole('textbox', { name: 'Search' }).fill(typed);
    await this.page.keyboard.press('Enter');
  }

  /** `files` goes from each name to its text or bytes. */
  drop(files) {
    const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString('base64')]);
    return this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
      }
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, entries);
  }

  /** Opens a picture with these steps, and waits until both are in place. */
  async load(name, bytes, steps = []) {
    await pressAtOnce(this.page.locator('[role=tab]:text-is("Edit")'));
    await this.drop({ [name]: bytes });
    await this.tab.getByTitle(name, { exact: true }).waitFor();
    await this.settled();
    const old = await this.page.$('.step');
    await this.drop({ 'recipe.json': recipeText(steps) });
    const isLoaded = ([old, count]) =>
      !old?.isConnected && document.querySelectorAll('.step:not(.step .step)').length === count;
    await this.page.waitForFunction(isLoaded, [old, steps.length]);
    await this.settled();
  }

  /** The canvas's pixels at 1:1, cut down to what is not transparent. */
  async shown(layer = 'After') {
    await this.settled();
    await pressAtOnce(this.page.locator('.tab:not([hidden]) button:has-text("1:1")'));
    return this.pixelsOf(layer);
  }

  async pixelsOf(name) {
    const compare = this.tab.getByRole('button', { name: 'Compare', pressed: false });
    if (name === 'Before' && (await compare.count()) > 0) await compare.click();
    await this.settled();
    const url = await this.page
      .locator(`.tab:not([hidden]) canvas[aria-label=${name}]`)
      .evaluate((canvas) => canvas.toDataURL());
    const file = Buffer.from(url.split(',')[1], 'base64');
    const { width, data } = await decoded(file);
    const words = new Uint32Array(data.buffer);
    const [first, last] = [words.findIndex(Boolean), words.findLastIndex(Boolean)];
    expect(first, 'the first pixel that is drawn').toBeGreaterThanOrEqual(0);
    const [left, top] = [first % width, Math.floor(first / width)];
    const size = { width: (last % width) - left + 1, height: Math.floor(last / width) - top + 1 };
    const whole = sharp(data, { raw: { width, height: words.length / width, channels: 4 } });
    return fromPage({ ...size, data: await whole.extract({ left, top, ...size }).toBuffer() });
  }

  /** Presses a button, and saves what the browser then downloads in `folder`. */
  async download(name, folder, within) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(name, within).click()]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return { path, bytes: readFileSync(path) };
  }
}
