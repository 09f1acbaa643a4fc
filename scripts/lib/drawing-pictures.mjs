// The picture of docs/guides/drawing.md.

const LOGO = `<svg viewBox="0 0 24 24" fill="none" stroke="white" stroke-width="1.5" stroke-linejoin="round">
  <path d="M2 22V12a10 10 0 0 1 20 0v10z"/>
  <path d="M12 8c4 4 5 10 0 11c-5-1-4-5-2-7c1 2 2 0 2-4z" fill="gold" stroke="none"/>
</svg>`;

/** A map from each file's name to a lazy image. */
export async function drawDrawingPictures(kiln) {
  const logo = await kiln.open(Buffer.from(LOGO), { svg: { width: 96 } });
  const title = await kiln.fromText('Fired at 1,280 °C', { font: 'DejaVu Sans', size: 36, bold: true, color: 'white' });
  const card = kiln
    .fromGradient(['#1d2b53', '#c2452d'], { width: 560, height: 160, linear: [0, 0, 1, 1] })
    .drawShapes([
      {
        line: [
          [152, 110],
          [520, 110],
        ],
        stroke: 'gold',
        strokeWidth: 4,
      },
    ])
    .composite({ image: logo, x: 32, y: 32 })
    .composite({ image: title, x: 146, y: 44 });
  return new Map([['card.webp', card]]);
}
