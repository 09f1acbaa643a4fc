// Counts the coins in a photo, even those that touch: node count-coins.mjs coins.jpg
import { createEngine } from 'kiln-gpu';
import { findRegions } from 'kiln-gpu/vision';

const kiln = await createEngine();
const photo = await kiln.open(process.argv[2]);

// Edges do not mind uneven light, as one threshold would. Closing mends their gaps, so that the outlines can be filled.
const edges = photo.gaussianBlur(1).canny({ low: 0.25, high: 0.5 });
const coins = edges.morphology({ kind: 'close', radius: 2, shape: 'disc' }).fillHoles();

// Coins that touch make one region, but their middles lie apart. Dust has no middle that deep.
const depths = coins.distance().keep();
const largestRadius = Math.max(1, (await depths.stats()).red.max);
const middles = depths.brightness(1 / largestRadius).threshold(0.5);
const { regions } = await findRegions(middles);

console.log(`${regions.length} coins`);
for (const { centroid } of regions) console.log(centroid.map(Math.round).join(', '));
