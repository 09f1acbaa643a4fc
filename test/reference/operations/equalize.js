import { mapColors } from '../image.js';
import { histogram, levelCount, levelOf, lumaLevel } from '../measurements.js';

/** From level to level, or undefined for a channel that is left alone. */
export function equalizationMap(counts, method) {
  let seen = 0;
  const cdf = Array.from(counts, (count) => (seen += count));
  const top = counts.length - 1;
  const first = method === 'cdf' ? 0 : (cdf.find((count) => count > 0) ?? 0);
  if (seen === first) return undefined;
  const round = method === 'cdf' ? Math.floor : Math.round;
  return cdf.map((count) => round((top * Math.max(0, count - first)) / (seen - first)));
}

export const equalize = {
  cases: [{}, { method: 'cdf', mode: 'luma' }, { method: 'cdf' }, { mode: 'luma' }],
  compare: (_, format) => ({ exact: format !== 'f32' }),
  reference(image, { method = 'stretch', mode = 'channels' }) {
    const { format } = image;
    const top = levelCount(format) - 1;
    const mapOf = (channel) => equalizationMap(histogram(image, channel, top + 1), method);
    const maps = (mode === 'luma' ? ['luma'] : ['red', 'green', 'blue']).map(mapOf);
    return mapColors(image, (color) => {
      if (mode === 'channels') return color.map((c, i) => (maps[i] ? maps[i][levelOf(c, format)] / top : c));
      const level = lumaLevel(color, format);
      return color.map((c) => (maps[0] ? c + (maps[0][level] - level) / top : c));
    });
  },
};
