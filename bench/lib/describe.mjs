/** Three significant digits, with no exponent. */
export function figure(value) {
  if (!Number.isFinite(value)) return '–';
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function ruleOf({ factor, basis }) {
  if (basis === 'ms') return `${factor} ms`;
  if (factor === 1) return basis;
  return Number.isInteger(1 / factor) ? `${basis} / ${1 / factor}` : `${Number(factor.toFixed(2))} × ${basis}`;
}

function describePeer({ name, ms, missing, failure }, ours) {
  if (missing) return `${name} missing`;
  return failure ? `${name} WRONG: ${failure}` : `${figure(ours / ms)} × ${name} (${figure(ms)})`;
}

/** One line of the terminal, for an entry of any part. */
export function describe(entry) {
  const { name, backend, size, frame, ms, spread, copyMs, kept, peers = [], must, aim, remark, failure } = entry;
  const verdict = (kind, goal) => goal?.ms && `${goal.met ? 'meets' : 'MISSES'} ${kind} ${ruleOf(goal)}`;
  const notes = [
    copyMs && `${figure(ms / copyMs)} × copy`,
    kept && `${figure(kept.ms)} between kept images`,
    ...peers.map((peer) => describePeer(peer, ms)),
    verdict('must', must),
    verdict('aim', aim)?.replace('MISSES', 'misses'),
    remark,
    failure && `WRONG: ${failure}`,
  ];
  const where = [backend, size, frame].filter(Boolean).join(' ');
  const time = `${figure(ms).padStart(8)} ms ±${(spread ?? 0).toFixed(3)}`;
  return `  ${name.padEnd(37)} ${where.padEnd(16)}${time}  ${notes.filter(Boolean).join('; ')}`;
}
