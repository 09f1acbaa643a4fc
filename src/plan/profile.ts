/** One pass's share of a request. On the CPU, passes that ran together strip by strip share an entry. */
export interface PassProfile {
  name: string;
  /** From the start of the first pass. Null where the device has no timestamps. */
  startMs: number | null;
  /** Null where the device has no timestamps. */
  ms: number | null;
}

/** A stretch of the host's time. */
export interface HostSpan {
  phase: 'encode' | 'compile' | 'upload' | 'submit' | 'wait';
  /** From `startedAt`. */
  startMs: number;
  ms: number;
}

/** Where one request's time went. Times are in milliseconds, and null means "not measured". */
export interface Profile {
  backend: 'gpu' | 'cpu';
  /** When the backend took the request up, on the clock of `performance.now()`. */
  startedAt: number;
  /** From then until the results were ready. */
  totalMs: number;
  /** Host time to plan the request and encode its commands. */
  encodeMs: number;
  /** Host time spent waiting for pipelines to compile. */
  compileMs: number;
  /** Host time spent copying sources to the device. */
  uploadMs: number;
  /** Host time in the driver, handing it the uniforms and the commands. */
  submitMs: number;
  /** Host time spent waiting for the device or the workers, readback included. */
  waitMs: number;
  /** On the GPU, from the start of the first pass to the end of the last. */
  gpuMs: number | null;
  passes: PassProfile[];
  /** The host's time, in order. */
  spans: HostSpan[];
  bytesUploaded: number;
  bytesDownloaded: number;
  pipelinesCompiled: number;
  buffersAllocated: number;
}

export function startProfile(backend: Profile['backend']): Profile {
  return {
    backend,
    startedAt: performance.now(),
    totalMs: 0,
    encodeMs: 0,
    compileMs: 0,
    uploadMs: 0,
    submitMs: 0,
    waitMs: 0,
    gpuMs: null,
    passes: [],
    spans: [],
    bytesUploaded: 0,
    bytesDownloaded: 0,
    pipelinesCompiled: 0,
    buffersAllocated: 0,
  };
}

/** Joining these names at each mark would cost more than the rest of it. */
const TOTAL_OF = {
  encode: 'encodeMs',
  compile: 'compileMs',
  upload: 'uploadMs',
  submit: 'submitMs',
  wait: 'waitMs',
} as const;

/** Counts the time since the last mark, or since the start, towards `phase`. */
export function markPhase(profile: Profile, phase: HostSpan['phase']): void {
  const startMs = profile.totalMs;
  profile.totalMs = performance.now() - profile.startedAt;
  const ms = profile.totalMs - startMs;
  profile[TOTAL_OF[phase]] += ms;
  const last = profile.spans.at(-1);
  if (last?.phase === phase) last.ms += ms;
  else profile.spans.push({ phase, startMs, ms });
}
