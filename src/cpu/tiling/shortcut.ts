import { pixelBytes } from '../../core/layout.js';
import { copyRows } from '../../core/memory.js';
import { areaOf, type Region, wholeOf } from '../../core/region.js';
import type { RowCopy } from '../../graph/kernel.js';
import type { ImageType } from '../../graph/types.js';
import type { HostValues } from '../../plan/host-values.js';
import type { Pass } from '../../plan/plan.js';
import { extentOf, type Stage } from '../../plan/stages.js';

/** Rows that go from host to host, which takes half the time of a trip through a thread's memory, and what is left. */
export interface Shortcut {
  readonly copy: RowCopy;
  /** Computed after the copy. */
  readonly rest: readonly Region[];
}

/** A copy and tiles over more of the image than this take longer than tiles over all of it. */
const MOST_LEFT = 0.6;

export function shortcutOf(stage: Stage): Shortcut | undefined {
  const { kernel } = stage[0];
  if (stage.length > 1 || kernel.kind !== 'tile') return undefined;
  const whole = wholeOf(extentOf(stage));
  const { changes, copies } = kernel;
  if (changes && changes.reduce((total, part) => total + areaOf(part), 0) < MOST_LEFT * areaOf(whole)) {
    return { copy: { region: whole, from: whole, rowStep: 1 }, rest: changes.filter((part) => areaOf(part) > 0) };
  }
  if (copies && areaOf(copies.region) > (1 - MOST_LEFT) * areaOf(whole)) {
    return { copy: copies, rest: frameRound(copies.region, whole) };
  }
  return undefined;
}

/** Makes the copy's rows that fall in `band`, a part of its region. */
export function copyBand({ region, from, rowStep }: RowCopy, band: Region, pass: Pass, values: HostValues): void {
  const [input, output] = [pass.inputs[0], pass.outputs[0]];
  const bytesPerPixel = pixelBytes(output.type as ImageType);
  const rowsAt = (value: typeof input, x: number, y: number) => {
    const pitch = (value.type as ImageType).width * bytesPerPixel;
    return { bytes: values.of(value).subarray(y * pitch + x * bytesPerPixel), pitch };
  };
  const together = rowStep > 0 ? band.height : 1;
  for (let y = band.y; y < band.y + band.height; y += together) {
    const source = rowsAt(input, from.x, from.y + (y - region.y) * rowStep);
    copyRows(source, rowsAt(output, region.x, y), region.width * bytesPerPixel, together);
  }
}

function frameRound({ x, y, width, height }: Region, whole: Region): Region[] {
  const [right, bottom] = [x + width, y + height];
  return [
    { ...whole, height: y },
    { x: 0, y, width: x, height },
    { x: right, y, width: whole.width - right, height },
    { ...whole, y: bottom, height: whole.height - bottom },
  ].filter((side) => areaOf(side) > 0);
}
