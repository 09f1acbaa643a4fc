// `npm test -- ARGS` sets up all that the tests need, and passes ARGS to Vitest.
import { ensureBuilt, run } from './lib/project.mjs';
import { ensureFonts, ensureProgram, environmentWithAdapter } from './lib/system-packages.mjs';

ensureBuilt();
const env = environmentWithAdapter();
if (!env.KILN_CHROMIUM) ensureProgram(['chromium', 'chromium-browser', 'google-chrome'], 'a browser');
ensureProgram(['redis-server'], 'a Redis server');
ensureProgram(['ffmpeg'], 'FFmpeg, to make and judge videos');
ensureFonts();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], { env, stdio: 'inherit' });
