import { invalidParameter } from '../core/parameters.js';
import type { Profile } from './profile.js';

const DEVICE_TRACK = 0;

/**
 * Profiles as JSON in the trace-event format, which Perfetto opens. The GPU has a clock of its own, so a request's
 * passes are drawn from its submission, or from the end of the request before: their lengths and gaps are measured,
 * and their start is not.
 */
export function toTrace(profiles: readonly Profile[]): string {
  if (!Array.isArray(profiles) || !profiles.every((profile) => Array.isArray(profile?.spans))) {
    throw invalidParameter('toTrace', 'the profiles', 'a list of profiles', profiles);
  }
  const events: object[] = [];
  const addSlice = (tid: number, name: string, startMs: number, ms: number, args?: object): void => {
    events.push({ ph: 'X', pid: 1, tid, name, ts: 1000 * startMs, dur: 1000 * ms, args });
  };
  // When each track is next free. Requests that overlap get host tracks of their own.
  const freeAt = [0];
  for (const [i, profile] of profiles.toSorted((a: Profile, b: Profile) => a.startedAt - b.startedAt).entries()) {
    const { startedAt, spans, passes, ...totals }: Profile = profile;
    const free = freeAt.findIndex((time, track) => track !== DEVICE_TRACK && time <= startedAt);
    const track = free < 0 ? freeAt.length : free;
    freeAt[track] = startedAt + totals.totalMs;
    addSlice(track, `request ${i + 1}`, startedAt, totals.totalMs, totals);
    for (const { phase, startMs, ms } of spans) addSlice(track, phase, startedAt + startMs, ms);

    const submittedMs = spans.find(({ phase }) => phase === 'submit')?.startMs;
    const start = Math.max(freeAt[DEVICE_TRACK], startedAt + (submittedMs ?? totals.encodeMs));
    for (const { name, startMs, ms } of passes) {
      if (startMs === null || ms === null) continue;
      addSlice(DEVICE_TRACK, name, start + startMs, ms);
      freeAt[DEVICE_TRACK] = start + startMs + ms;
    }
  }
  const device = profiles[0]?.backend === 'cpu' ? 'CPU kernels' : 'GPU';
  const names = freeAt.map((_, tid) => (tid === DEVICE_TRACK ? device : `host ${tid}`));
  const metadata = names.map((name, tid) => ({ ph: 'M', pid: 1, tid, name: 'thread_name', args: { name } }));
  return JSON.stringify({ displayTimeUnit: 'ms', traceEvents: [...metadata, ...events] });
}
