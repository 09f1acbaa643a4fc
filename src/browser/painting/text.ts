import type { Color } from '../../core/color.js';
import type { Font, Ink, TextLine, TextPainter } from '../../runtime/painters.js';
import { GENERIC_FAMILIES } from '../../runtime/painters.js';
import { contextToRead } from '../bitmaps.js';
import { requireReadableCanvas } from '../canvas-privacy.js';

/** Room round a line's measured ink for its antialiasing. */
const MARGIN = 2;

function cssFamily(family: string): string {
  return GENERIC_FAMILIES.includes(family.toLowerCase()) ? family : `"${family.replace(/["\\]/g, '\\$&')}"`;
}

function contextFor(line: TextLine, font: Font, width = 1, height = 1): OffscreenCanvasRenderingContext2D {
  const context = contextToRead({ width, height });
  const style = `${font.italic ? 'italic' : ''} ${font.bold ? 'bold' : ''}`;
  context.font = `${style} ${font.size}px ${font.families.map(cssFamily).join()}`;
  context.direction = line.isRightToLeft ? 'rtl' : 'ltr';
  context.textAlign = 'left';
  return context;
}

async function measure(line: TextLine, font: Font): Promise<number> {
  return contextFor(line, font).measureText(line.text).width;
}

async function draw(line: TextLine, font: Font, color: Color): Promise<Ink> {
  requireReadableCanvas('read-failed', 'draw text');
  const metrics = contextFor(line, font).measureText(line.text);
  const x = -Math.ceil(metrics.actualBoundingBoxLeft) - MARGIN;
  const y = -Math.ceil(metrics.actualBoundingBoxAscent) - MARGIN;
  const width = Math.ceil(metrics.actualBoundingBoxRight) + MARGIN - x;
  const height = Math.ceil(metrics.actualBoundingBoxDescent) + MARGIN - y;
  const context = contextFor(line, font, width, height);
  context.fillStyle = `rgb(${color.slice(0, 3).map((it) => Math.round(255 * it))})`;
  context.fillText(line.text, -x, -y);
  return { x, y, width, height, data: context.getImageData(0, 0, width, height).data };
}

async function addFont(bytes: Uint8Array, family: string): Promise<void> {
  // A worker has fonts, and no document.
  const { fonts } = globalThis.document ?? globalThis;
  fonts.add(await new FontFace(family, bytes.slice()).load());
}

export const textPainter: TextPainter = { addFont, measure, draw };
