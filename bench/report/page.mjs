import { readdirSync, readFileSync } from 'node:fs';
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
const FOLDER = new URL('../../docs/performance/', import.meta.url);
const MARKED = /(<!-- figures: (\w+) -->\n).*?(<!-- end -->)/gs;

/** The error that ended a part belongs in none of its tables, but among the misses. */
function entriesByPart({ parts }) {
  const entriesOf = (name, brokeOff) => where(parts[name]?.entries ?? [], { brokeOff });
  const errors = PARTS.flatMap((name) => entriesOf(name, true));
  return { ...Object.fromEntries(PARTS.map((name) => [name, entriesOf(name, undefined)])), errors };
}

/** The page, with what stands between each `<!-- figures: NAME -->` and its `<!-- end -->` made afresh. */
function refreshedPage(page, results) {
  const parts = entriesByPart(results);
  return page.replace(MARKED, (_, start, name, end) => `${start}\n${SECTIONS[name](parts, results)}\n\n${end}`);
}

/** Each file's URL and its new text. The chart is left out where the run timed no kernel beside the peers at 8K. */
export function refreshedFiles(results) {
  const pages = readdirSync(FOLDER).flatMap((name) => (name.endsWith('.md') ? new URL(name, FOLDER) : []));
  const files = pages.map((url) => [url, refreshedPage(readFileSync(url, 'utf8'), results)]);
  const entries = kernelTables.headlineEntries(entriesByPart(results));
  if (entries.length > 0) files.push([new URL('kernels.svg', FOLDER), chartOf(entries, results.machine.gpu)]);
  return files;
}
