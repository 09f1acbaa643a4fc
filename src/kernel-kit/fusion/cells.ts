// Cuts a region into cells, so that each step which changes only a part of it runs over little more than that part.
import { roundUp } from '../../core/memory.js';
import { areaOf, boundsOf, intersect, overlap, type Region } from '../../core/region.js';

/** The CPU stores this many greys at a time, so cells side by side must start at its multiples. */
const ALIGNMENT = 16;
/** What it costs to start a cell, or a step in one, in pixels' worth of a step. */
const OVERHEAD = 10_000;

export interface Local {
  readonly changes: Region;
}

/** A region, and all the steps that change any of it, in their order. */
export interface Cell<Step> {
  readonly region: Region;
  readonly steps: readonly Step[];
}

/** The cells do not overlap, and cover all that the steps change of `region`. */
export function cellsOf<Step extends Local>(region: Region, steps: readonly Step[]): Cell<Step>[] {
  const whole = tightened(region, steps);
  return whole ? cut(whole) : [];
}

function tightened<Step extends Local>(room: Region, all: readonly Step[]): Cell<Step> | undefined {
  const steps = all.filter(({ changes }) => overlap(changes, room));
  if (steps.length === 0) return undefined;
  const bounds = intersect(boundsOf(steps.map(({ changes }) => changes)), room);
  const lead = (bounds.x - room.x) % ALIGNMENT;
  const aligned = { ...bounds, x: bounds.x - lead, width: roundUp(lead + bounds.width, ALIGNMENT) };
  return { region: intersect(aligned, room), steps };
}

/** Halves a cell along its longer side, for as long as that saves work. */
function cut<Step extends Local>(cell: Cell<Step>): Cell<Step>[] {
  const { region, steps } = cell;
  const { x, y, width, height } = region;
  const [left, top] = [roundUp(width / 2, ALIGNMENT), Math.ceil(height / 2)];
  const rooms =
    width > height && left < width
      ? [
          { ...region, width: left },
          { ...region, x: x + left, width: width - left },
        ]
      : [
          { ...region, height: top },
          { ...region, y: y + top, height: height - top },
        ];
  const halves = rooms.flatMap((room) => tightened(room, steps) ?? []);
  return costOf(halves) < costOf([cell]) ? halves.flatMap(cut) : [cell];
}

function costOf(cells: readonly Cell<unknown>[]): number {
  return cells.reduce((total, { region, steps }) => total + (steps.length + 1) * (areaOf(region) + OVERHEAD), 0);
}
