// Drives a stock Firefox, which Playwright cannot. Its page asks a server on loopback for each script to run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { serve } from '../browser/chromium.js';
import { PAGE_HELPERS } from '../browser/page-helpers.js';
import { ROOT } from '../support/cli.js';

const WEBGPU = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };
const OFFLINE = {
  // Every address but loopback goes to a proxy, and there is none.
  'network.proxy.type': 1,
  'network.proxy.socks': '127.0.0.1',
  'network.proxy.socks_port': 9,
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.aboutwelcome.enabled': false,
  'termsofuse.bypassNotification': true,
};

const PAGE = `<!doctype html><body style="margin: 0"><script type="module">
  ${PAGE_HELPERS}
  for (let outcome = {}; ; ) {
    const reply = await fetch('/next', { method: 'POST', body: JSON.stringify(outcome) });
    const { script, argument } = await reply.json();
    const run = async () => (0, eval)(script)(argument);
    outcome = await run().then((value) => ({ value }), (error) => ({ failure: String(error) }));
  }
</script>`;

/** A headless Firefox with one page, which the caller closes. `evaluate` passes JSON, and takes one call at a time. */
export async function launchFirefox(preferences = {}) {
  const program = process.env.KILN_FIREFOX;
  if (!program) throw new Error('these tests need the path of Firefox in KILN_FIREFOX; "npm run test:firefox" sets it');
  let asked = withResolve();
  const next = async (request, response) => asked.resolve({ outcome: await json(request), response });
  const server = await serve(ROOT, { pages: { '/index.html': PAGE, '/next': next } });
  const profile = mkdtempSync(join(tmpdir(), 'kiln-firefox-'));
  const settings = Object.entries({ ...OFFLINE, ...WEBGPU, ...preferences });
  const lines = settings.map((setting) => `user_pref(${setting.map((it) => JSON.stringify(it))});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const args = ['--headless', '--no-remote', '--profile', profile, server.url];
  // In a group of its own, since the program may be a script that starts the browser.
  const browser = spawn(program, args, { stdio: 'ignore', detached: true });
  const exited = once(browser, 'close');
  const nextAsking = () => Promise.race([asked.promise, exited.then(() => Promise.reject(new Error('Firefox ended')))]);
  await nextAsking();

  return {
    async evaluate(script, argument) {
      const { response } = await nextAsking();
      asked = withResolve();
      response.end(JSON.stringify({ script: `(${script})`, argument }));
      const { value, failure } = (await nextAsking()).outcome;
      if (failure) throw new Error(`in Firefox: ${failure}`);
      return value;
    },
    async close() {
      process.kill(-browser.pid, 'SIGKILL');
      await Promise.all([exited, server.close()]);
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function withResolve() {
  let resolve;
  return { promise: new Promise((it) => (resolve = it)), resolve };
}
