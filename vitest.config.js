import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { moduleOfWgsl } from './scripts/lib/wgsl-modules.mjs';

const wgslModules = { name: 'wgsl-modules', load: (id) => (id.endsWith('.wgsl') ? moduleOfWgsl(id) : undefined) };

const SLOWEST = /every-operation|plan\/tiling|playground\/pages|random-programs|batch\/processes|browser\/library/;

/** With no times from an earlier run, Vitest goes by a file's size, and could end on a long one with a core idle. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => SLOWEST.test(b.moduleId) - SLOWEST.test(a.moduleId));
  }
}

export default defineConfig({
  plugins: [wgslModules],
  test: {
    include: ['test/**/*.test.js'],
    // "npm run test:firefox" sets up and runs those.
    exclude: process.env.KILN_FIREFOX ? [] : ['test/firefox'],
    // Ending a worker thread during GPU work crashes Dawn.
    pool: 'forks',
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
    // The files share their engines, and so their compiled pipelines, which take most of a software driver's time.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
