// Puts a run's figures into docs/reference/performance.md, and draws its chart.
//
//   node bench/report.mjs [RESULTS.json]

import { readFileSync, writeFileSync } from 'node:fs';
import { refreshedChart, refreshedPage } from './report/page.mjs';

const PAGE = new URL('../docs/reference/performance.md', import.meta.url);
const CHART = new URL('../docs/reference/performance.svg', import.meta.url);

const results = JSON.parse(readFileSync(process.argv[2] ?? new URL('results/h100.json', import.meta.url), 'utf8'));
writeFileSync(PAGE, refreshedPage(readFileSync(PAGE, 'utf8'), results));
const chart = refreshedChart(results);
if (chart) writeFileSync(CHART, chart);
console.log(`wrote docs/reference/performance.md${chart ? ' and docs/reference/performance.svg' : ''}`);
