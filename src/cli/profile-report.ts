import { formatBytes } from '../core/memory.js';
import type { Profile } from '../graph/profile.js';
import { table } from './terminal.js';

function milliseconds(ms: number | null): string {
  return ms === null ? 'not measured' : `${ms.toFixed(3)} ms`;
}

export function describeProfile(profile: Profile, device: string): string {
  const onGpu = profile.backend === 'gpu';
  const rows = [
    ['host: plan and encode', milliseconds(profile.encodeMs)],
    ...(onGpu ? [['host: upload', milliseconds(profile.uploadMs)]] : []),
    ...(onGpu ? [[`host: compile ${profile.pipelinesCompiled} pipelines`, milliseconds(profile.compileMs)]] : []),
    ['host: wait', milliseconds(profile.waitMs)],
    ...(onGpu ? [['GPU: frame', milliseconds(profile.gpuMs)]] : []),
    ...profile.passes.map(({ name, ms }) => [`  ${name}`, milliseconds(ms)]),
    ['total', milliseconds(profile.totalMs)],
    ...(onGpu
      ? [
          ['uploaded', formatBytes(profile.bytesUploaded)],
          ['downloaded', formatBytes(profile.bytesDownloaded)],
        ]
      : []),
  ];
  return `${profile.backend}: ${device}\n${table(rows, [1])}`;
}
