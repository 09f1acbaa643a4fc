// Straightens a scanned page and makes it black on white: node scanned-page.mjs scan.jpg out.png
import { createEngine } from 'kiln-gpu';

const [input, output] = process.argv.slice(2);
const ANGLES = Array.from({ length: 41 }, (_, i) => (i - 20) / 4);

const kiln = await createEngine();
const scan = (await kiln.open(input)).grayscale();
const straighten = (image, degrees) => image.rotate({ degrees, crop: true, border: 'clamp' });
// Each pixel is compared with the paper round it, so shadows do not turn black.
const threshold = (image) => image.adaptiveThreshold({ radius: Math.ceil(image.width / 40), offset: 0.08 });

// Where the lines of text are level, the means of the rows differ the most.
const ink = threshold(scan.resize({ width: 600 }));
const rowMeans = (degrees) =>
  straighten(ink, degrees).resize({ width: 1, height: ink.height, fit: 'fill', filter: 'area' });
const trials = await kiln.run(Object.fromEntries(ANGLES.map((degrees) => [degrees, rowMeans(degrees).stats()])));
const [best] = ANGLES.toSorted((a, b) => trials[b].red.deviation - trials[a].red.deviation);

await threshold(straighten(scan, best)).save(output);
console.log(`turned by ${best}°`);
