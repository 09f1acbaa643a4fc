import type { Profile } from '../../plan/profile.js';
import type { RecordedPass } from './recording.js';

export interface PassTime {
  readonly startMs: number;
  readonly ms: number;
}

/** Joins each group's passes into one, so that a single pair of timestamps stands round them. */
export function joinGroups(passes: readonly RecordedPass[]): RecordedPass[] {
  const joined: RecordedPass[] = [];
  for (const pass of passes) {
    const { group } = pass;
    const earlier = group && joined.at(-1)?.group === group ? joined.pop() : undefined;
    if (earlier) joined.push({ ...earlier, commands: earlier.commands.concat(pass.commands) });
    else joined.push(group ? { ...pass, name: group } : pass);
  }
  return joined;
}

/** Adds a frame's passes to a profile. `times` has an entry for each of `timed`, where a pass may stand twice. */
export function addPassTimes(
  profile: Profile,
  passes: readonly RecordedPass[],
  timed: readonly RecordedPass[],
  times: readonly PassTime[] = [],
): void {
  const earlierMs = profile.gpuMs ?? 0;
  for (const pass of passes) {
    const first = times[timed.indexOf(pass)];
    if (!first) {
      profile.passes.push({ name: pass.name, startMs: null, ms: null });
      continue;
    }
    const last = times[timed.lastIndexOf(pass)];
    const endMs = last.startMs + last.ms;
    profile.passes.push({
      name: pass.name,
      startMs: earlierMs + first.startMs,
      ms: Math.max(0, endMs - first.startMs),
    });
    profile.gpuMs = earlierMs + endMs;
  }
}
