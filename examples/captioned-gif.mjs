// A GIF of a video's first seconds, with captions in turn: node captioned-gif.mjs clip.mp4 out.gif "First" "Second"
import { createEngine } from 'kiln-gpu';

const [input, output, ...texts] = process.argv.slice(2);
const [LONGEST_MS, WIDEST, MARGIN] = [6000, 480, 8];

const kiln = await createEngine();
const video = await kiln.openVideo(input);
const clip = video.trim(0, LONGEST_MS).map((frame) => frame.resize({ width: WIDEST, enlarge: false }));
const { width, height, durationMs } = clip;

// Text is drawn once, before the frames. Long captions wrap, and all have their last baseline in one place.
const style = {
  size: Math.max(12, width / 18),
  bold: true,
  color: 'white',
  align: 'center',
  width: width - 2 * MARGIN,
};
const captions = await Promise.all(texts.map((text) => kiln.fromText(text, style)));
// A shade keeps white letters legible on a bright scene.
const shade = kiln.fromGradient([['transparent', 0.6], '#000c'], { width, height });

const captioned = clip.map((frame, { timeMs }) => {
  const caption = captions[Math.floor((captions.length * timeMs) / durationMs)];
  if (!caption) return frame;
  return frame.composite(shade).composite({ image: caption, gravity: 'bottom', margin: MARGIN });
});
await captioned.save(output, { frameRate: 12.5 });
