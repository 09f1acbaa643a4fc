// What runs on each of the threads that file-threads.ts starts.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { startEngine } from '../../api/start-engine.js';
import { ignore } from '../../core/async/promises.js';
import { asKilnError, type KilnErrorCode } from '../../core/errors.js';
import { loadSharp } from '../../node/codecs/load-sharp.js';
import { nodePlatform } from '../../node/platform.js';
import type { PluginInfo } from '../../operations/custom.js';
import type { EngineOptions } from '../../runtime/options.js';
import { converterOf, FileConverter, type PictureItem } from '../converter.js';
import type { Instruction } from '../instructions.js';
import { loadPluginsHere } from '../plugins/this-copy.js';
import { type FileOptions, loadPreset } from '../preset.js';

/** All of it is plain data. */
export interface ThreadSetup {
  readonly engine: EngineOptions;
  readonly plugins: readonly PluginInfo[];
  readonly instructions: readonly Instruction[];
  readonly options: FileOptions;
  readonly memoryBudget: number;
}

export type ThreadRequest = PictureItem | 'end';

export type ThreadResult = { output: string } & ({ bytes: Uint8Array } | { code: KilnErrorCode; message: string });

export type ThreadReply = ThreadResult | { warning: string } | 'ready';

async function serveFiles(): Promise<void> {
  const port = parentPort as MessagePort;
  const reply = (message: ThreadReply): void => port.postMessage(message);
  const { engine, plugins, instructions, options, memoryBudget } = workerData as ThreadSetup;
  const operations = await loadPluginsHere(plugins.map(({ files }) => files[0]));
  // A plugin that has been edited since the batch began would give other pictures, so this thread takes no files.
  if (!operations.every(({ plugin }) => plugins.some(({ revision }) => revision === plugin?.revision))) return;
  const kiln = await startEngine(nodePlatform, { ...engine, operations, onWarning: (warning) => reply({ warning }) });
  const preset = await loadPreset(kiln, 'apply', instructions, options);
  // A huge file goes back to the main thread, so that there is only one at a time.
  const convert = converterOf(
    new FileConverter(kiln, memoryBudget, 'refused'),
    preset,
    kiln.session.settings.onWarning,
  );
  await loadSharp().catch(ignore);
  port.on('message', async (request: ThreadRequest) => {
    if (request === 'end') return kiln.dispose().finally(() => port.close());
    try {
      reply({ output: request.output, bytes: await convert(request) });
    } catch (error) {
      const { code, message } = asKilnError(error, 'cpu-failed', request.input);
      reply({ output: request.output, code, message });
    }
  });
  reply('ready');
}

void serveFiles();
