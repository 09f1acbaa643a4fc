import { where } from './cells.mjs';
import { chartOf } from './chart.mjs';
import { gifEncoding } from './gif-encoding.mjs';
import * as hostTables from './host-tables.mjs';
import * as kernelTables from './kernel-tables.mjs';
import * as summary from './summary.mjs';
import * as videoTables from './video-tables.mjs';
import * as visionTables from './vision-tables.mjs';

const SECTIONS = { ...kernelTables, ...hostTables, ...visionTables, ...summary, ...videoTables, gifEncoding };
const PARTS = [
  'sweeps',
  'peers',
  'kernels',
  'vision',
  'calls',
  'pixels',
  'scaling',
  'effects',
  'overheads',
  'huge',
  'files',
  'gif',
];
const MARKED = /(<!-- figures: (\w+) -->\n).*?(<!-- end -->)/gs;

/** The error that ended a part belongs in none of its tables, but among the misses. */
function entriesByPart({ parts }) {
  const entriesOf = (name, brokeOff) => where(parts[name]?.entries ?? [], { brokeOff });
  const errors = PARTS.flatMap((name) => entriesOf(name, true));
  return { ...Object.fromEntries(PARTS.map((name) => [name, entriesOf(name, undefined)])), errors };
}

/** The page, with what stands between each `<!-- figures: NAME -->` and its `<!-- end -->` made afresh. */
export function refreshedPage(page, results) {
  const parts = entriesByPart(results);
  return page.replace(MARKED, (_, start, name, end) => `${start}\n${SECTIONS[name](parts, results)}\n\n${end}`);
}

/** Undefined where the run timed no kernel beside the peers at 8K. */
export function refreshedChart(results) {
  const entries = kernelTables.headlineEntries(entriesByPart(results));
  return entries.length > 0 ? chartOf(entries, results.machine.gpu) : undefined;
}
