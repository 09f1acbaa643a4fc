// The page's table of GIF encoders. Its run is one of its own, since it needs FFmpeg and gifsicle, and no GPU.

import { readFileSync } from 'node:fs';
import { figure } from '../lib/describe.mjs';
import { table } from './cells.mjs';

function cellsOf({ encoder, missing, bytes, psnr, ms, match }) {
  if (missing) return [encoder, 'missing', '', '', '', '', ''];
  const beside = match
    ? [match.quality, figure(match.bytes / bytes), figure(match.ms / ms)]
    : [encoder.startsWith('sharp') ? '**none**' : '', '', ''];
  return [encoder, figure(bytes / 1000), psnr?.toFixed(2) ?? '', figure(ms), ...beside];
}

export function gifEncoding() {
  const { machine, results } = JSON.parse(readFileSync(new URL('../results/gif-encoding.json', import.meta.url)));
  const rows = results.flatMap(({ name, rows }) => rows.map((row, i) => [i === 0 ? name : '', ...cellsOf(row)]));
  const head = ['clip', 'encoder', 'kB', 'PSNR, dB', 'ms', "Kiln's quality to match", '× bytes', '× time'];
  return `Measured with ${machine.device} of \`${machine.cpu}\`.\n\n${table(head, rows)}`;
}
