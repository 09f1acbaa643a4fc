import { CUT_LEVELS, UNMAPPED } from '../../../generated/abi.as';

/** See follow-scene.wgsl. */
export function followScene(
  result: usize,
  counts: usize,
  lastCounts: usize,
  table: usize,
  lastTable: usize,
  levels: i32,
  channels: i32,
  entries: i32,
  keeps: f32,
): void {
  let moved: f64 = 0;
  for (let at = 0; at < 4 * channels * levels; at += 4 * levels)
    moved += distance(counts + at, lastCounts + at, levels);
  const isCut = moved > <f64>(channels * CUT_LEVELS);
  for (let at = 0; at < 4 * entries; at += 4) {
    const own = load<f32>(table + at);
    const last = load<f32>(lastTable + at);
    store<f32>(result + at, isCut || min(own, last) == <f32>UNMAPPED ? own : own + keeps * (last - own));
  }
}

/** In levels of 8 bits. */
function distance(counts: usize, lastCounts: usize, levels: i32): f64 {
  const whole = max(sumOf(counts, levels), 1);
  const lastWhole = max(sumOf(lastCounts, levels), 1);
  const run = levels / 256;
  let gap: f64 = 0;
  let area: f64 = 0;
  for (let at = 0; at < 4 * levels; at += 4 * run) {
    gap += sumOf(counts + at, run) / whole - sumOf(lastCounts + at, run) / lastWhole;
    area += abs(gap);
  }
  return area;
}

function sumOf(counts: usize, length: i32): f64 {
  let sum: u32 = 0;
  for (let i = 0; i < length; i++) sum += load<u32>(counts + 4 * i);
  return <f64>sum;
}
