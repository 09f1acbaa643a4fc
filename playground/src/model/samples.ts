import type { KilnEngine } from 'kiln-gpu';
import { landscape } from '../../../src/samples/landscape.js';
import type { Source } from './workspace.js';

const TURN = 2 * Math.PI;

/** All are made by program. The first is the one that the page starts with. */
export const SAMPLES: Readonly<Record<string, (kiln: KilnEngine) => Promise<Source>>> = {
  Lake: async (kiln) => ({ name: 'lake.png', image: kiln.fromPixels(landscape(1200, 800)) }),
  async 'Lake, 24 megapixels'(kiln) {
    const enlarged = kiln.fromPixels(landscape(1500, 1000)).resize({ width: 6000 });
    return { name: 'large-lake.png', image: kiln.fromPixels(await enlarged.pixels(), { copy: false }) };
  },
  'Colour wheel': async (kiln) => ({ name: 'wheel.png', image: await kiln.open(painted(900, 900, paintWheel)) }),
  async 'Pendulums, animated'(kiln) {
    const count = 60;
    const canvases = Array.from({ length: count }, (_, i) =>
      posterized(painted(480, 320, (pen) => paintPendulums(pen, i / count))),
    );
    const frames = await Promise.all(canvases.map((canvas) => kiln.open(canvas)));
    const animation = kiln.fromFrames(frames, { delayMs: 40 });
    return { name: 'pendulums.gif', image: frames[0], animation, frame: { index: 0, timeMs: 0 } };
  },
};

type Pen = OffscreenCanvasRenderingContext2D;

function painted(width: number, height: number, paint: (pen: Pen) => void): ImageData {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }) as Pen;
  paint(pen);
  return pen.getImageData(0, 0, width, height);
}

/** A frame with so few colours is exact as a GIF, so the file that an exported command reads is what is on show. */
function posterized(frame: ImageData): ImageData {
  const pixels = new Uint32Array(frame.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] & 0xe0e0e0) | 0xff101010;
  return frame;
}

function disc(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** Every hue, from white in the middle to transparent at the rim, under a ring of greys. */
function paintWheel(pen: Pen): void {
  const middle = pen.canvas.width / 2;
  const hues = pen.createConicGradient(0, middle, middle);
  for (let i = 0; i <= 12; i++) hues.addColorStop(i / 12, `hsl(${30 * i} 90% 55%)`);
  disc(pen, middle, middle, middle, hues);
  const fading = (from: number, to: number): CanvasGradient => {
    const gradient = pen.createRadialGradient(middle, middle, from * middle, middle, middle, to * middle);
    gradient.addColorStop(0, '#fff');
    gradient.addColorStop(1, '#fff0');
    return gradient;
  };
  disc(pen, middle, middle, middle, fading(0, 0.7));
  for (let i = 0; i < 12; i++) {
    const [x, y] = [Math.cos, Math.sin].map((wave) => middle * (1 + 0.55 * wave((TURN * i) / 12)));
    disc(pen, x, y, middle / 12, `hsl(0 0% ${(100 * i) / 11}%)`);
  }
  pen.globalCompositeOperation = 'destination-in';
  disc(pen, middle, middle, 2 * middle, fading(0.8, 1));
}

function paintPendulums(pen: Pen, phase: number): void {
  const { width, height } = pen.canvas;
  disc(pen, 0, 0, 2 * width, '#22304a');
  pen.strokeStyle = '#56688a';
  for (let i = 11; i >= 0; i--) {
    const [angle, length] = [0.7 * Math.sin(TURN * (phase + i / 16)), height * (0.25 + 0.06 * i)];
    const [x, y] = [width / 2 + length * Math.sin(angle), length * Math.cos(angle)];
    pen.stroke(new Path2D(`M${width / 2} 0L${x} ${y}`));
    disc(pen, x, y, 13, `hsl(${10 + 17 * i} 75% 62%)`);
  }
}
