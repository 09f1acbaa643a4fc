// `npm test -- ARGS` sets up all that the tests need, and passes ARGS to Vitest.
import { ensureBuilt, run } from './lib/project.mjs';
import { environmentWithAdapter } from './lib/system-packages.mjs';

ensureBuilt();
const env = environmentWithAdapter();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], { env, stdio: 'inherit' });
