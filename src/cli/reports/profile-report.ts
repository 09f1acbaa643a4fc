import { formatBytes } from '../../core/memory.js';
import type { Profile } from '../../plan/profile.js';
import { printable, table } from '../terminal.js';

/** Null where any part is. */
function total(parts: readonly (number | null)[]): number | null {
  return parts.reduce((sum, part) => (sum === null || part === null ? null : sum + part), 0);
}

function milliseconds(parts: readonly (number | null)[]): string {
  const ms = total(parts);
  return ms === null ? 'not measured' : `${ms.toFixed(3)} ms`;
}

/** Times are summed over the requests, and over passes of one name. */
export function describeProfiles(profiles: readonly Profile[], device: string): string {
  if (profiles.length === 0) return 'nothing was computed';
  const all = <Key extends keyof Profile>(key: Key): Profile[Key][] => profiles.map((profile) => profile[key]);
  const passes = new Map<string, (number | null)[]>();
  for (const { name, ms } of all('passes').flat()) passes.set(name, [total([...(passes.get(name) ?? []), ms])]);
  const [{ backend }] = profiles;
  const onGpu = (...row: string[]): string[][] => (backend === 'gpu' ? [row] : []);
  const rows = [
    ['host: plan and encode', milliseconds(all('encodeMs'))],
    ...onGpu('host: upload', milliseconds(all('uploadMs'))),
    ...onGpu(`host: compile ${total(all('pipelinesCompiled'))} pipelines`, milliseconds(all('compileMs'))),
    ...onGpu('host: submit', milliseconds(all('submitMs'))),
    ['host: wait', milliseconds(all('waitMs'))],
    ...onGpu('GPU: frame', milliseconds(all('gpuMs'))),
    ...Array.from(passes, ([name, ms]) => [`  ${printable(name)}`, milliseconds(ms)]),
    ['total', milliseconds(all('totalMs'))],
    ...onGpu('uploaded', formatBytes(total(all('bytesUploaded')) ?? 0)),
    ...onGpu('downloaded', formatBytes(total(all('bytesDownloaded')) ?? 0)),
  ];
  return `${backend}: ${device}${profiles.length > 1 ? `, ${profiles.length} requests` : ''}\n${table(rows, [1])}`;
}
