/** When each frame of a video is shown. */
export interface Timeline {
  /** `Infinity` for a pipe. */
  readonly frameCount: number;
  /** Where times are uneven, it is the usual rate. */
  readonly frameRate: number;
  /** Whether every frame starts and ends within a millisecond of where that rate puts it. */
  readonly isEven: boolean;
  /** In milliseconds from the first frame. At `frameCount` it gives the end. */
  timeOf(index: number): number;
}

/** Times that differ by less are one time, rounded in two ways. */
const SLACK_MS = 1e-3;
/** Matroska stores whole milliseconds. */
const ROUNDING_MS = 1;
/** No pipe gives more. */
const MOST_FRAMES = 2 ** 48;

export function evenTimeline(frameRate: number, frameCount: number): Timeline {
  return { frameCount, frameRate, isEven: true, timeOf: (index) => (1000 * index) / frameRate };
}

/** `timesMs` rises from 0, and has the end as its last. */
export function listedTimeline(timesMs: readonly number[]): Timeline {
  const frameCount = timesMs.length - 1;
  const fits = (rate: number): boolean =>
    timesMs.every((timeMs, index) => Math.abs(timeMs - (1000 * index) / rate) <= ROUNDING_MS + SLACK_MS);
  const measured = usualRateOf(timesMs);
  const standards = [Math.round(measured), Math.round(1.001 * measured) * (1000 / 1001)];
  const even = [...standards, measured].find(fits);
  return { frameCount, frameRate: even ?? measured, isEven: even !== undefined, timeOf: (index) => timesMs[index] };
}

/** From the mean of the delays that are near the median one, so that neither rounding nor pauses change it. */
function usualRateOf(timesMs: readonly number[]): number {
  const delays = Float64Array.from(timesMs.slice(1), (timeMs, i) => timeMs - timesMs[i]).filter((it) => it > 0);
  const median = delays.sort()[delays.length >> 1];
  const usual = delays.filter((delay) => Math.abs(delay - median) <= median / 4);
  return (1000 * usual.length) / usual.reduce((sum, delay) => sum + delay, 0);
}

export function durationOf(timeline: Timeline): number {
  return timeline.timeOf(timeline.frameCount);
}

/** The frame that is on show at a time. Past the end it is the last. */
export function indexAt(timeline: Timeline, timeMs: number): number {
  return countUpTo(timeline, timeMs + SLACK_MS) - 1;
}

/** How many frames start before a time. */
export function countBefore(timeline: Timeline, timeMs: number): number {
  return timeMs < durationOf(timeline) ? countUpTo(timeline, timeMs - SLACK_MS) : timeline.frameCount;
}

function countUpTo({ frameCount, timeOf }: Timeline, timeMs: number): number {
  let [low, high] = [0, Math.min(frameCount, MOST_FRAMES)];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (timeOf(middle) <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function timingOf({ timeOf }: Timeline, index: number): { index: number; timeMs: number; delayMs: number } {
  return { index, timeMs: timeOf(index), delayMs: timeOf(index + 1) - timeOf(index) };
}
