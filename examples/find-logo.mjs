// Looks for a logo in a picture, at half its size to twice: node find-logo.mjs picture.jpg logo.png
import { createEngine } from 'kiln-gpu';
import { matchTemplate } from 'kiln-gpu/vision';

const SCALES = Array.from({ length: 21 }, (_, i) => 2 ** (i / 10 - 1));
const LEAST_SCORE = 0.7;

const kiln = await createEngine();
const [picture, logo] = await Promise.all(process.argv.slice(2, 4).map((path) => kiln.open(path)));

// A template matches at one size only. Alpha is ignored, so the logo is laid on white first.
let best = { score: LEAST_SCORE };
for (const scale of SCALES) {
  const template = logo.flatten('white').resize({ scale });
  if (template.width > picture.width || template.height > picture.height) break;
  const match = await matchTemplate(picture, template);
  if (match.score > best.score) best = { ...match, template };
}

const { x, y, score, template } = best;
console.log(template ? `at ${x}, ${y}: ${template.width}×${template.height}, score ${score.toFixed(2)}` : 'not found');
