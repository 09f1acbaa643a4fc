import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../browser/chromium.js';
import { exportTests } from './exports.js';
import { keepingTests } from './keeping.js';
import { Playground, startPlay } from './support.js';

const session = {};
const problems = [];
let server;

/** A browser profile of its own, with nothing stored. */
async function newProfile() {
  const context = await session.browser.newContext({ reducedMotion: 'reduce', viewport: { width: 900, height: 640 } });
  context.setDefaultTimeout(60_000);
  context.on('weberror', (error) => problems.push(error.error().message));
  return context;
}

async function openTab(context, url = server.url) {
  const app = new Playground(await context.newPage());
  await app.page.goto(url.href);
  await app.settled();
  return app;
}

beforeAll(async () => {
  server = await startPlay();
  session.browser = await launchChromium({ webgpu: false });
  session.app = await openTab(await newProfile());
  session.page = session.app.page;
  /** Gives a way to open tabs in a new profile, on `kiln play` with this file or with none. */
  session.visit = async (path) => {
    const [context, own] = await Promise.all([newProfile(), path && startPlay([path])]);
    onTestFinished(() => Promise.all([context.close(), own?.stop()]));
    return { context, openTab: () => openTab(context, own?.url) };
  };
});
afterEach(async () => {
  // A dialog that one test leaves open would fail all those after it.
  await session.page.keyboard.press('Escape');
  expect(problems.splice(0)).toEqual([]);
});
afterAll(async () => {
  server?.stop();
  await session.browser?.close();
});

describe('keeping work', () => keepingTests(session));
describe('exports', () => exportTests(session));
