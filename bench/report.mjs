// Puts a run's figures into the pages of docs/performance, and draws its chart.
//
//   node bench/report.mjs [RESULTS.json]

import { readFileSync, writeFileSync } from 'node:fs';
import { refreshedFiles } from './report/page.mjs';

const results = JSON.parse(readFileSync(process.argv[2] ?? new URL('results/h100.json', import.meta.url), 'utf8'));
for (const [url, text] of refreshedFiles(results)) writeFileSync(url, text);
console.log('wrote docs/performance');
