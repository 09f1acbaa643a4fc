import { ensureBuilt, run } from './lib/project.mjs';

ensureBuilt();
run(process.execPath, ['bench/main.mjs', ...process.argv.slice(2)], { stdio: 'inherit' });
