import { defineConfig } from 'vitest/config';
import { moduleOfWgsl } from './scripts/lib/wgsl-modules.mjs';

const wgslModules = { name: 'wgsl-modules', load: (id) => (id.endsWith('.wgsl') ? moduleOfWgsl(id) : undefined) };

export default defineConfig({
  plugins: [wgslModules],
  test: {
    include: ['test/**/*.test.js'],
    // "npm run test:firefox" sets up and runs those.
    exclude: process.env.KILN_FIREFOX ? [] : ['test/firefox'],
    // Ending a worker thread during GPU work crashes Dawn.
    pool: 'forks',
    maxWorkers: 2,
    // The files share their engines, and so their compiled pipelines, which take most of a software driver's time.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
