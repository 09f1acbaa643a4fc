/** Takes two wires, and gives their lesser and greater value on two new ones. Those that nothing reads are left out. */
export interface Comparator {
  readonly a: number;
  readonly b: number;
  readonly low?: number;
  readonly high?: number;
}

/** Wire `line × side + i` is input `i` of a line. Median `n` is that of the `side` lines from line `n` on. */
export interface MedianNetwork {
  readonly lines: number;
  readonly comparators: readonly Comparator[];
  readonly medians: readonly number[];
}

type Wires = readonly number[];

/**
 * A network for the medians of `count` square windows, each one line on from the last. Neighbours share nearly all
 * their lines, so those are sorted and merged once, by Batcher's method. After each merge, the values that are already
 * too low or too high to be a median are dropped.
 */
export function medianNetwork(side: number, count: number): MedianNetwork {
  const lines = side + count - 1;
  const comparators: Required<Comparator>[] = [];
  const sortedRanges = new Map<number, Wires>();

  const compare = (a: number, b: number): Wires => {
    const low = lines * side + 2 * comparators.length;
    comparators.push({ a, b, low, high: low + 1 });
    return [low, low + 1];
  };

  const merge = (a: Wires, b: Wires): Wires => {
    if (a.length === 0 || b.length === 0) return [...a, ...b];
    if (a.length === 1 && b.length === 1) return compare(a[0], b[0]);
    const [evens, odds] = [0, 1].map((parity) => {
      const hasParity = (_: number, i: number): boolean => i % 2 === parity;
      return merge(a.filter(hasParity), b.filter(hasParity));
    });
    const between = odds.flatMap((odd, i) => (i + 1 < evens.length ? compare(odd, evens[i + 1]) : [odd]));
    return [evens[0], ...between, ...evens.slice(odds.length + 1)];
  };

  const sort = (wires: Wires): Wires =>
    wires.length < 2 ? wires : merge(sort(wires.slice(0, wires.length >> 1)), sort(wires.slice(wires.length >> 1)));

  const sortedLines = (first: number, length: number): Wires => {
    if (length === 0) return [];
    const half = 2 ** Math.ceil(Math.log2(length) - 1);
    const sorted =
      sortedRanges.get(first * lines + length) ??
      (length === 1
        ? sort(Array.from({ length: side }, (_, i) => first * side + i))
        : merge(sortedLines(first, half), sortedLines(first + half, length - half)));
    sortedRanges.set(first * lines + length, sorted);
    return sorted;
  };

  /** `merged` holds what may still be a median of the lines that these `windows` have in common. */
  const mediansOf = (first: number, windows: number, merged: Wires): Wires => {
    const dropped = Math.max(0, (merged.length - 1 - (windows - 1) * side) / 2);
    const candidates = merged.slice(dropped, merged.length - dropped);
    if (windows === 1) return candidates;
    const half = windows / 2;
    return [
      ...mediansOf(first, half, merge(candidates, sortedLines(first + half - 1, half))),
      ...mediansOf(first + half, half, merge(candidates, sortedLines(first + side, half))),
    ];
  };

  // Windows further apart than they are wide have nothing in common.
  const group = Math.min(count, 2 ** Math.floor(Math.log2(side)));
  const medians = Array.from({ length: count / group }, (_, i) =>
    mediansOf(i * group, group, sortedLines(i * group + group - 1, side - group + 1)),
  ).flat();
  return { lines, comparators: withoutUnread(comparators, medians), medians };
}

function withoutUnread(comparators: readonly Required<Comparator>[], results: Wires): Comparator[] {
  const read = new Set(results);
  const kept: Comparator[] = [];
  for (const { a, b, low, high } of comparators.toReversed()) {
    if (!read.has(low) && !read.has(high)) continue;
    kept.push({ a, b, low: read.has(low) ? low : undefined, high: read.has(high) ? high : undefined });
    read.add(a).add(b);
  }
  return kept.reverse();
}

/** WGSL for `mediansOf`, which takes each line as a column of `keys`. */
export function networkWgsl(side: number, { lines, comparators, medians }: MedianNetwork): string {
  const name = (wire: number): string => (wire < lines * side ? `(*keys)[${wire}]` : `wire${wire}`);
  const statements = comparators.flatMap(({ a, b, low, high }) => [
    ...(low === undefined ? [] : [`  let ${name(low)} = min(${name(a)}, ${name(b)});`]),
    ...(high === undefined ? [] : [`  let ${name(high)} = max(${name(a)}, ${name(b)});`]),
  ]);
  return [
    `fn mediansOf(keys: ptr<function, array<u32, ${lines * side}>>) -> vec4u {`,
    ...statements,
    `  return vec4u(${medians.map(name).join(', ')});`,
    '}',
  ].join('\n');
}

/** The network for median-network.as.ts, with its wires in as few slots as will do, so that they stay in cache. */
export interface NetworkProgram {
  readonly slots: number;
  /** Four slots for each comparator. */
  readonly comparators: Int32Array;
  readonly medians: Int32Array;
}

export function networkProgram(side: number, { lines, comparators, medians }: MedianNetwork): NetworkProgram {
  const lastReader = new Map(comparators.flatMap(({ a, b }, i) => [[a, i] as const, [b, i] as const]));
  const slotOf = Array.from({ length: lines * side }, (_, wire) => wire);
  const unread = lines * side;
  let slots = unread + 1;
  const free: number[] = [];
  const place = (wire: number | undefined): number => {
    if (wire === undefined) return unread;
    slotOf[wire] = free.pop() ?? slots++;
    return slotOf[wire];
  };
  const program = comparators.flatMap(({ a, b, low, high }, i) => {
    for (const wire of [a, b]) if (lastReader.get(wire) === i && !medians.includes(wire)) free.push(slotOf[wire]);
    return [slotOf[a], slotOf[b], place(low), place(high)];
  });
  return { slots, comparators: Int32Array.from(program), medians: Int32Array.from(medians, (wire) => slotOf[wire]) };
}
