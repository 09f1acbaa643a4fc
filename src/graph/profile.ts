/** One pass's share of a request. On the CPU, passes that ran together strip by strip share an entry. */
export interface PassProfile {
  name: string;
  /** From the start of the first pass. Null where the device has no timestamps. */
  startMs: number | null;
  /** Null where the device has no timestamps. */
  ms: number | null;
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
  /** Host time spent waiting for the device or the workers, readback included. */
  waitMs: number;
  /** On the GPU, from the start of the first pass to the end of the last. */
  gpuMs: number | null;
  passes: PassProfile[];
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
    waitMs: 0,
    gpuMs: null,
    passes: [],
    bytesUploaded: 0,
    bytesDownloaded: 0,
    pipelinesCompiled: 0,
    buffersAllocated: 0,
  };
}

type Phase = 'encodeMs' | 'compileMs' | 'uploadMs' | 'waitMs';

/** Counts the time since the last mark, or since the start, towards `phase`. */
export function markPhase(profile: Profile, phase: Phase): void {
  const elapsed = performance.now() - profile.startedAt;
  profile[phase] += elapsed - profile.totalMs;
  profile.totalMs = elapsed;
}
