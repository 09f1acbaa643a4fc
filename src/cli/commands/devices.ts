import type { Command } from 'commander';
import { formatBytes } from '../../core/memory.js';
import { describeAdapter } from '../../gpu/device/adapter.js';
import { nodePlatform } from '../../node/platform.js';
import { print, printJson, table } from '../terminal.js';

export function addDevices(program: Command): void {
  program
    .command('devices')
    .description('list what Kiln can compute on, and which it picks')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const adapter = await nodePlatform.findAdapter({ software: true });
      const gpu = adapter && {
        name: describeAdapter(adapter.info),
        software: adapter.info.isFallbackAdapter,
        subgroups: adapter.features.has('subgroups'),
        timestamps: adapter.features.has('timestamp-query'),
        maxBindingBytes: adapter.limits.maxStorageBufferBindingSize,
      };
      const auto = gpu && !gpu.software ? 'gpu' : 'cpu';
      if (json) {
        printJson({ auto, gpu: gpu ?? null, cpu: { threads: nodePlatform.cores } });
        return;
      }
      const features = (['subgroups', 'timestamps'] as const).filter((feature) => gpu?.[feature]);
      const card = gpu && [gpu.name, ...features, `bindings of ${formatBytes(gpu.maxBindingBytes)}`].join(', ');
      print(
        table([
          ['gpu', card ?? 'none; "kiln doctor" says how to get one'],
          ['cpu', `WebAssembly SIMD, ${nodePlatform.cores} threads`],
          ['auto', `picks the ${auto}`],
        ]),
      );
    });
}
