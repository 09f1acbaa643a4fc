import { TaskRunner } from './task.js';

let compiled: Promise<WebAssembly.Module> | undefined;

/** All the CPU's kernels, which every engine and worker shares. */
export function compileKernels(): Promise<WebAssembly.Module> {
  compiled ??= import('../../generated/wasm.js').then(({ default: base64 }) =>
    WebAssembly.compile(decodeBase64(base64)),
  );
  // A page's download may fail, and work the next time.
  compiled.catch(() => (compiled = undefined));
  return compiled;
}

export async function newRunner(): Promise<TaskRunner> {
  return new TaskRunner(await WebAssembly.instantiate(await compileKernels()));
}

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
