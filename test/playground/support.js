import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { fromPage } from '../browser/page-helpers.js';
import { CLI } from '../support/cli.js';

/** Runs `kiln play` on a free port, until `stop` is called. */
export async function startPlay(args = []) {
  const child = spawn(process.execPath, [CLI, 'play', '--port', '0', ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return { url: new URL(String(line).trim()), stop: () => child.kill() };
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000 });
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

/** The playground in a page, as a user works it. */
export class Playground {
  constructor(page) {
    this.page = page;
    this.tab = page.getByRole('tabpanel');
    this.messages = page.locator('.messages');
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

  async settled() {
    await this.page.locator('.tab:not([hidden], .busy) canvas').last().waitFor();
  }

  async addStep(typed) {
    await this.page.keyboard.press('Control+k');
    await this.page.getByRole('textbox', { name: 'Search' }).fill(typed);
    await this.page.keyboard.press('Enter');
  }

  /** `files` goes from each name to its text or bytes. */
  drop(files) {
    const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
    return this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of entries) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, entries);
  }

  /** Opens a picture with these steps, and waits until both are in place. */
  async load(name, bytes, steps = []) {
    await this.goTo('Edit');
    await this.drop({ [name]: bytes });
    await this.tab.getByTitle(name, { exact: true }).waitFor();
    await this.drop({ 'recipe.json': JSON.stringify({ version: 1, steps }) });
    await this.page.waitForFunction((count) => document.querySelectorAll('.step').length === count, steps.length);
    await this.settled();
  }

  /** The canvas's pixels at 1:1, cut down to what is not transparent. */
  async shown(layer = 'After') {
    await this.settled();
    await this.button('1:1', this.tab).click();
    return this.pixelsOf(layer);
  }

  async pixelsOf(name) {
    await this.settled();
    const url = await this.tab.getByRole('img', { name }).evaluate((canvas) => canvas.toDataURL());
    const file = Buffer.from(url.split(',')[1], 'base64');
    const { width, data } = await decoded(file);
    const words = new Uint32Array(data.buffer);
    const [first, last] = [words.findIndex(Boolean), words.findLastIndex(Boolean)];
    expect(first, 'the first pixel that is drawn').toBeGreaterThanOrEqual(0);
    const [left, top] = [first % width, Math.floor(first / width)];
    const size = { width: (last % width) - left + 1, height: Math.floor(last / width) - top + 1 };
    return decoded(
      await sharp(file)
        .extract({ left, top, ...size })
        .toBuffer(),
    );
  }

  /** Presses a button, and saves what the browser then downloads in `folder`. */
  async download(name, folder) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(name).click()]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return { path, bytes: readFileSync(path) };
  }
}
