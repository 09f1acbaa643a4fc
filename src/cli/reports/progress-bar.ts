import { CLEAR_LINE } from '../terminal.js';

export type Terminal = Pick<NodeJS.WriteStream, 'write' | 'columns'>;

export interface BarCounts {
  readonly finished: number;
  /** With `Infinity` there is no bar, only the count and the rate. */
  readonly total: number;
  /** Those of the finished that took time, and so count towards the rate; by default all. */
  readonly done?: number;
  readonly failed?: number;
}

const BAR_CELLS = 24;
const REDRAW_MS = 100;

/** Gives the function that draws the bar. `unit` is what it counts, such as `files`. */
export function barOf(
  unit: string,
  terminal: Terminal = process.stderr,
  now: () => number = () => performance.now(),
): (counts: BarCounts) => void {
  const started = now();
  let drawn = Number.NEGATIVE_INFINITY;
  return ({ finished, total, done = finished, failed = 0 }) => {
    if (now() - drawn < REDRAW_MS && finished < total) return;
    drawn = now();
    const rate = (1000 * done) / (drawn - started);
    const hasEnd = Number.isFinite(total);
    const bar = '█'.repeat(Math.floor((BAR_CELLS * finished) / total)).padEnd(BAR_CELLS, '░');
    const parts = [
      hasEnd ? `${bar} ${finished}/${total}` : `${finished} ${unit}`,
      done > 0 && `${Number(rate.toPrecision(3))} ${unit}/s`,
      done > 0 && hasEnd && `${duration((total - finished) / rate)} left`,
      failed > 0 && `${failed} failed`,
    ];
    terminal.write(
      CLEAR_LINE +
        parts
          .filter(Boolean)
          .join(', ')
          .slice(0, (terminal.columns || 80) - 1),
    );
  };
}

/** Shows a bar of frames while `work` runs, where stderr is a terminal. */
export async function withFrameBar<T>(work: (draw?: (counts: BarCounts) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  return work(barOf('frames')).finally(() => process.stderr.write(CLEAR_LINE));
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
