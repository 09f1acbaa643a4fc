// What Kiln must reach and what it aims at, on an H100 and an opaque 8K frame. Each is a multiple of a time from the
// same run, the copy's or a peer's, or else of a millisecond.

const goals = (must, aim) => ({ must, aim });

const KERNEL_TARGETS = {
  saturate: goals([1.15, 'copy'], [1, 'copy']),
  'five colour steps': goals([1.15, 'copy'], [1, 'copy']),
  'blur 3×3': goals([1, 'NPP'], [1.2, 'copy']),
  'gaussian σ 3': goals([1 / 2, 'NPP'], [1 / 4, 'NPP']),
  'gaussian σ 20': goals([1 / 8, 'NPP'], [1 / 20, 'NPP']),
  'box 15': goals([3.5, 'copy'], [2.5, 'copy']),
  'box 200': goals([6, 'copy'], [2.5, 'copy']),
  'median 3×3': goals([1, 'NPP'], [1 / 3, 'NPP']),
  'dilate 3×3': goals([1, 'NPP'], [1.2, 'copy']),
  'Lanczos to a quarter': goals([4, 'copy'], [1.2, 'copy']),
  histogram: goals([1, 'CUB'], [0.55, 'copy']),
  equalize: goals([2, 'copy'], [1.6, 'copy']),
  clahe: goals([4, 'copy'], [2, 'copy']),
  sum: goals([1.1, 'CUB'], [1, 'CUB']),
  'exclusive scan': goals([1.15, 'CUB'], [1, 'CUB']),
  'compact half': goals([2.2, 'copy'], [1.3, 'copy']),
  sort: goals([1.3, 'CUB'], [1, 'CUB']),
  'fft 2048²': goals([3, 'CuPy'], [1.5, 'CuPy']),
};

/** These have no peer. */
const COPY_TARGETS = {
  sharpen: goals([4.5, 'copy'], [3, 'copy']),
  'adaptiveThreshold 31×31': goals([4, 'copy'], [2, 'copy']),
  'lut 33³ on a photo': goals([3, 'copy'], [1.5, 'copy']),
  'median 11×11': goals([60, 'copy'], [35, 'copy']),
  'median 21×21': goals([160, 'copy'], [100, 'copy']),
};

/** These bring their own data, so the frame's size does not matter. */
const DEADLINES = [
  [/^saturation, 24 MP/, 2],
  [/^tone, 24 MP/, 4],
  [/^1M particles: step, bin, glow/, 4],
  [/^100k triangles/, 5],
];

/** A translucent frame may take this much longer. */
const TRANSLUCENCY = 1.5;

export const TARGETED_ROWS = Object.keys(KERNEL_TARGETS);

/** `met` is left out where the time that the goal rests on was not taken. */
export function judge(ms, factor, basis, basisMs) {
  if (basisMs === undefined) return { factor, basis };
  return { factor, basis, ms: factor * basisMs, met: ms <= factor * basisMs };
}

/** The `must` and `aim` of a kernel's entry on the GPU, where it has them. */
export function judgeKernel({ name, size, frame, ms, copyMs, peers = [] }) {
  const deadline = DEADLINES.find(([pattern]) => pattern.test(name));
  if (deadline) return { must: judge(ms, deadline[1], 'ms', 1) };
  const target = KERNEL_TARGETS[name] ?? COPY_TARGETS[name];
  if (size !== '8k' || !target) return {};
  const timeOf = (basis) => (basis === 'copy' ? copyMs : peers.find((it) => it.name === basis && !it.failure)?.ms);
  const leeway = frame === 'translucent' ? TRANSLUCENCY : 1;
  const verdict = ([factor, basis]) => judge(ms, leeway * factor, basis, timeOf(basis));
  return { must: verdict(target.must), aim: verdict(target.aim) };
}
