import * as esbuild from 'esbuild';
import { root } from './project.mjs';

/** Imports TypeScript files of the project, as one module, so that the build can use them. */
export async function loadSource(...paths) {
  const contents = paths.map((path) => `export * from './${path}';`).join('\n');
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: 'esm',
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
