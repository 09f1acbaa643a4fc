// Runs tests on other implementations than those of `npm test`, and sets up all that they need.
//
//   node scripts/test-drivers.mjs firefox     the library in Firefox
//   node scripts/test-drivers.mjs subgroups   the array kernels, on subgroups of 8 and of 16
import { join } from 'node:path';
import { ensureBuilt, run } from './lib/project.mjs';
import { ensureCondaPackage, ensureFirefox } from './lib/system-packages.mjs';

const [suite, ...args] = process.argv.slice(2);

function test(folder, env) {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', folder, ...args];
  run(process.execPath, vitest, { env: { ...process.env, ...env }, stdio: 'inherit' });
}

/** Mesa's software driver, since Debian's is too old for Dawn, and a Vulkan loader, which a new machine may lack. */
function lavapipe() {
  const driver = join(ensureCondaPackage('mesa-lavapipe=26.2'), 'share/vulkan/icd.d/lvp_icd.x86_64.json');
  const loader = join(ensureCondaPackage('libvulkan-loader=1.4'), 'lib/libvulkan.so.1');
  return { VK_ICD_FILENAMES: driver, VK_DRIVER_FILES: driver, LD_PRELOAD: loader };
}

ensureBuilt();
if (suite === 'subgroups') {
  for (const bits of [256, 512]) test('test/kernels/array', { ...lavapipe(), LP_NATIVE_VECTOR_WIDTH: bits });
} else if (process.env.KILN_FIREFOX) test('test/firefox');
else test('test/firefox', { ...lavapipe(), KILN_FIREFOX: ensureFirefox() });
