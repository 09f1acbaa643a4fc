import { defineConfig } from 'vitest/config';

const wgslAsText = {
  name: 'wgsl-as-text',
  transform: (source, id) => (id.endsWith('.wgsl') ? `export default ${JSON.stringify(source)};` : undefined),
};

export default defineConfig({
  plugins: [wgslAsText],
  test: {
    include: ['test/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    // Ending a worker thread during GPU work crashes Dawn.
    pool: 'forks',
    maxWorkers: 2,
    // The files share their engines, and so their compiled pipelines, which take most of a software driver's time.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
