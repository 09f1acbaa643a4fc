// Kiln's kernels beside the fastest peer's, as dots on a logarithmic scale of time.

import { figure } from '../lib/describe.mjs';
import { fastestPeer } from './cells.mjs';

const WIDTH = 820;
const [LEFT, RIGHT, TOP, BOTTOM] = [160, 20, 70, 34];
const ROW_HEIGHT = 26;
/** The scale leaves room for the labels beside the outermost dots. */
const [ROOM_BELOW, ROOM_ABOVE] = [3.5, 5];
const COLORS = { kiln: '#c2410c', peer: '#475569', grid: '#e2e8f0', text: '#0f172a' };
/** Keeps a label readable where a line crosses it. */
const HALO = 'stroke="white" stroke-width="4" paint-order="stroke"';

const escaped = (text) => text.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);

function label(x, y, text, anchor, fill = COLORS.text) {
  return `<text x="${x}" y="${y + 4}" text-anchor="${anchor}" fill="${fill}" ${HALO}>${escaped(text)}</text>`;
}

function line(x1, y1, x2, y2, stroke, dashes = 'none') {
  return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${stroke}" stroke-dasharray="${dashes}"/>`;
}

function rowMarks(entry, y, xOf) {
  const peer = fastestPeer(entry);
  const dots = [{ name: 'Kiln', ms: entry.ms, color: COLORS.kiln }];
  if (peer) dots.push({ ...peer, color: COLORS.peer });
  dots.sort((a, b) => a.ms - b.ms);
  const marks = dots.flatMap(({ name, ms, color }, i) => {
    const [offset, anchor] = i < dots.length - 1 ? [-10, 'end'] : [10, 'start'];
    return [
      `<circle cx="${xOf(ms)}" cy="${y}" r="5" fill="${color}"/>`,
      label(xOf(ms) + offset, y, `${name} ${figure(ms)}`, anchor, color),
    ];
  });
  const link = line(xOf(dots[0].ms), y, xOf(dots.at(-1).ms), y, COLORS.peer);
  return [label(LEFT - 12, y, entry.name, 'end'), link, ...marks];
}

export function chartOf(entries, gpu) {
  const right = entries.filter(({ failure }) => !failure);
  const times = right.flatMap((entry) => [entry.ms, fastestPeer(entry)?.ms ?? entry.ms]);
  const [least, most] = [Math.min(...times) / ROOM_BELOW, Math.max(...times) * ROOM_ABOVE];
  const xOf = (ms) => Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(ms / least)) / Math.log(most / least));
  const floor = TOP + ROW_HEIGHT * right.length;
  const ticks = [0.01, 0.1, 1, 10, 100].filter((ms) => ms >= least && ms <= most);
  const title = `Milliseconds for a 7680×4320 frame on ${gpu}. Further left is faster.`;
  const copyX = xOf(right[0].copyMs);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${floor + BOTTOM}" font-family="sans-serif" font-size="12">`,
    `<title>${escaped(title)}</title>`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<g font-size="15">${label(WIDTH / 2, 22, title, 'middle')}</g>`,
    ...ticks.flatMap((ms) => [
      line(xOf(ms), TOP, xOf(ms), floor, COLORS.grid),
      label(xOf(ms), floor + 14, `${ms} ms`, 'middle'),
    ]),
    line(copyX, TOP - 6, copyX, floor, COLORS.peer, '2 4'),
    label(copyX, TOP - 16, 'a plain copy', 'middle', COLORS.peer),
    ...right.flatMap((entry, i) => rowMarks(entry, TOP + ROW_HEIGHT * (i + 0.5), xOf)),
    '</svg>\n',
  ].join('\n');
}
