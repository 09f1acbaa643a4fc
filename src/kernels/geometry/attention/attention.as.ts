// The twins of find-subject.wgsl and crop-at.wgsl, which explain the formulas.
import { View } from '../../../cpu/tasks/view.as';
import { SUBJECT_LINES, SUBJECT_STEPS } from '../../../generated/abi.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

const LINES = memory.data(4 * SUBJECT_LINES, 16);

/** All three images are RGBA floats. */
export function findSubject(
  result: View,
  small: View,
  last: View,
  isVertical: bool,
  share: f32,
  loyalty: f32,
  keeps: f32,
): void {
  const count = isVertical ? small.height : small.width;
  const weight = f32x4.splat(<f32>3 / <f32>(small.width * small.height));
  memory.fill(LINES, 0, 4 * SUBJECT_LINES);
  memory.fill(result.data, 0, 64);
  for (let y = 0; y < small.height; y++) {
    for (let x = 0; x < small.width; x++) {
      const line = isVertical ? y : x;
      store<f32>(LINES + 4 * line, load<f32>(LINES + 4 * line) + interestAt(small, x, y));
      const third = result.at(1 + (3 * line) / count, 0);
      v128.store(third, addProduct(v128.load(third), colorAt(small, x, y), weight));
    }
  }
  let change: f32 = 0;
  for (let i = 1; i < 4; i++) {
    for (let c = 0; c < 3; c++)
      change += abs(load<f32>(result.at(i, 0) + 4 * c) - load<f32>(last.at(i, 0) + 4 * c)) / 9;
  }
  let bestPlace: f32 = 0.5;
  let best = scoreAt(bestPlace, count, share, isVertical);
  for (let i = 0; i <= SUBJECT_STEPS; i++) {
    const place = <f32>i / <f32>SUBJECT_STEPS;
    const score = scoreAt(place, count, share, isVertical);
    if (score > best) {
      best = score;
      bestPlace = place;
    }
  }
  const lastGoal = load<f32>(last.data, 4);
  const held = scoreAt(lastGoal, count, share, isVertical);
  const jumps = change > 0.05 || best > 2 * held;
  const goal = jumps || best > loyalty * held ? bestPlace : lastGoal;
  v128.store(result.data, f32x4(jumps ? goal : goal + keeps * (load<f32>(last.data) - goal), goal, 0, 1));
}

export function cropAt(result: View, source: View, focus: View, spareX: f32, spareY: f32): void {
  const place = load<f32>(focus.data);
  const left = result.x + <i32>(spareX * place + 0.5);
  const down = <i32>(spareY * place + 0.5);
  for (let y = result.y; y < result.y + result.height; y++) {
    memory.copy(result.at(result.x, y), source.at(left, y + down), result.width * result.pixelBytes);
  }
}

function colorAt(small: View, x: i32, y: i32): v128 {
  return clampUnit(v128.load(small.at(min(max(x, 0), small.width - 1), min(max(y, 0), small.height - 1))));
}

function interestAt(small: View, x: i32, y: i32): f32 {
  const color = colorAt(small, x, y);
  const beside = f32x4.add(colorAt(small, x - 1, y), colorAt(small, x + 1, y));
  const around = f32x4.add(beside, f32x4.add(colorAt(small, x, y - 1), colorAt(small, x, y + 1)));
  const detail = min<f32>(lengthOf(f32x4.sub(color, f32x4.mul(around, f32x4.splat(0.25)))), 0.15);
  const rgb = f32x4.replace_lane(color, 3, 0);
  const direction = f32x4.div(rgb, f32x4.splat(max<f32>(lengthOf(rgb), 0.3)));
  const skin = min<f32>(max<f32>(2 - lengthOf(f32x4.sub(direction, f32x4(0.72, 0.535, 0.44, 0))) / 0.07, 0), 1);
  const red = f32x4.extract_lane(color, 0);
  const green = f32x4.extract_lane(color, 1);
  const blue = f32x4.extract_lane(color, 2);
  const chroma = max(red, max(green, blue)) - min(red, min(green, blue));
  const height: f32 = 1.25 - (0.5 * (<f32>y + 0.5)) / <f32>small.height;
  const interest = (height * detail + 0.01 * f32x4.extract_lane(color, 3)) * (1 + 2 * chroma + 6 * skin);
  return interest * interest;
}

function interestNear(middle: f32, reach: f32, count: i32): f32 {
  let sum: f32 = 0;
  let weights: f32 = 0;
  for (let line = 0; line < count; line++) {
    const away = (<f32>line + 0.5 - middle) / max<f32>(reach, 1);
    const weight = max<f32>(0, 1 - away * away);
    sum += weight * load<f32>(LINES + 4 * line);
    weights += weight;
  }
  return sum / weights;
}

function scoreAt(place: f32, count: i32, share: f32, isVertical: bool): f32 {
  const reach = (<f32>count * share) / 2;
  const start = <f32>count * place * (1 - share);
  const inside = interestNear(start + reach, reach, count);
  const onEdge: f32 = isVertical ? interestNear(start, reach / 4, count) : 0;
  return (inside / (1 + (0.4 * onEdge) / max<f32>(inside, 1e-20))) * (1 - 0.8 * (place - 0.5) * (place - 0.5));
}

function lengthOf(vector: v128): f32 {
  const squares = f32x4.mul(vector, vector);
  const pairs = f32x4.add(squares, v128.shuffle<f32>(squares, squares, 2, 3, 0, 1));
  return sqrt(f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
}
