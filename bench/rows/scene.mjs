import assert from 'node:assert/strict';
import { createEngine } from 'kiln-gpu';
import { createMesh, createParticles } from 'kiln-gpu/scene';
import { fromPixels } from '../../test/reference/image.js';
import { binParticles, glowShader, meshShader, stepParticles } from '../../test/reference/scene.js';
import { noise, seededRandom } from '../../test/support/images.js';
import { scattered, torus } from '../../test/support/scenes.js';
import { kernelTime, timeKernels, wallTime } from '../lib/timing.mjs';

const UHD = { width: 3840, height: 2160 };
const GLOW = { ...UHD, sigma: 2, intensity: 0.2 };
const STEP = { dt: 1 / 120 };
const FRAMES = 30;

/** The float64 references are too slow for a whole picture. */
function checkSamples({ width, height, data }, colorAt) {
  const random = seededRandom(3);
  for (let i = 0; i < 24; i++) {
    const [x, y] = [width, height].map((side) => Math.floor(random() * side));
    for (const [channel, value] of colorAt(x, y).entries()) {
      const gap = Math.abs(data[4 * (y * width + x) + channel] - 255 * Math.min(1, value));
      assert.ok(Number.isNaN(value) || gap <= 1, `the pixel at ${x}, ${y} is off by ${gap}`);
    }
  }
}

async function checkGlow(particles, options) {
  checkSamples(await particles.glow(options).pixels(), glowShader((await particles.read()).positions, options));
}

/** One request that steps the particles, and leaves `results` of them with the backend. */
async function runFrame(kiln, particles, results) {
  const step = particles.step(STEP);
  const kept = results().map((result) => result.keep());
  const done = kiln.run({ step, ...kept.map((result) => result.ready()) });
  for (const result of kept) result.dispose();
  await done;
}

function frameRow(layout) {
  return {
    name: `1M particles: step, bin, glow (${layout})`,
    prepare({ kiln }) {
      const particles = createParticles(kiln, scattered(1e6), { layout });
      const results = () => {
        const { offsets, indices } = particles.bin(UHD);
        return [offsets, indices, particles.glow(GLOW)];
      };
      return {
        run: () => runFrame(kiln, particles, results).then(() => kernelTime(kiln)),
        async check() {
          await checkGlow(particles, GLOW);
          const lists = binParticles((await particles.read()).positions, UHD);
          assert.equal(await particles.bin(UHD).indices.count(), lists.flat().length);
        },
        dispose: () => particles.dispose(),
      };
    },
  };
}

function stepRow(layout) {
  return {
    name: `4M particles: step (${layout})`,
    prepare({ kiln }) {
      const particles = createParticles(kiln, scattered(4e6), { layout });
      const firstOf = ({ positions, velocities }) => ({
        positions: positions.subarray(0, 1000),
        velocities: velocities.subarray(0, 1000),
      });
      return {
        run: () => particles.step(STEP).then(() => kernelTime(kiln)),
        async check() {
          const expected = stepParticles(firstOf(await particles.read()), STEP);
          particles.step(STEP);
          const { positions } = firstOf(await particles.read());
          assert.ok(positions.every((position, i) => Math.abs(position - expected.positions[i]) < 1e-6));
        },
        dispose: () => particles.dispose(),
      };
    },
  };
}

function glowRow(method, backends) {
  return {
    name: `100k particles: glow (${method})`,
    backends,
    prepare({ kiln }) {
      const particles = createParticles(kiln, scattered(1e5));
      const options = { ...GLOW, intensity: 1, method };
      return {
        run: () => timeKernels(kiln, particles.glow(options)),
        check: () => checkGlow(particles, options),
        dispose: () => particles.dispose(),
      };
    },
  };
}

const meshRow = {
  name: '100k triangles at 1080p',
  prepare({ kiln }) {
    const [data, texture] = [torus(400, 125), noise(64, 64)];
    // Close enough that the ring fills most of the picture.
    const camera = { position: [0.3, -2, 1.3], target: [0, -0.3, 0], up: [0, 0, 1], fov: 40 };
    const options = { width: 1920, height: 1080, camera, filter: 'bilinear' };
    const image = createMesh(kiln, data).render({ ...options, texture: kiln.fromPixels(texture) });
    return {
      run: () => timeKernels(kiln, image),
      check: async () =>
        checkSamples(await image.pixels(), meshShader(data, { ...options, texture: fromPixels(texture) })),
    };
  },
};

/** By the clock, for each frame of a run: what more frames in flight hide is the host's encoding and waiting. */
function flightRow(framesInFlight) {
  return {
    name: `1M particles: a frame, ${framesInFlight} in flight`,
    backends: ['gpu'],
    byClock: true,
    async prepare({ device }) {
      const kiln = await createEngine({ device, framesInFlight });
      const particles = createParticles(kiln, scattered(1e6));
      async function play() {
        const underWay = [];
        for (let i = 0; i < FRAMES; i++) {
          if (underWay.length === framesInFlight) await underWay.shift();
          underWay.push(runFrame(kiln, particles, () => [particles.glow(GLOW)]));
        }
        await Promise.all(underWay);
      }
      return {
        run: async () => (await wallTime(play)) / FRAMES,
        check: () => checkGlow(particles, GLOW),
        dispose: () => kiln.dispose(),
      };
    },
  };
}

export default [
  ...['aos', 'soa'].map(frameRow),
  ...['aos', 'soa'].map(stepRow),
  glowRow('tiled'),
  glowRow('all-pairs', ['gpu']),
  meshRow,
  ...[1, 3].map(flightRow),
].map((row) => ({ ...row, once: true }));
