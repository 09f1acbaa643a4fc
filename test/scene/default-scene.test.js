import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CheckedDevice } from '../../src/gpu/device/checked-device.ts';
import { DefaultScene } from '../../src/scene/default-scene.ts';
import { fromPixels, generate, stored } from '../reference/image.js';
import { convolve } from '../reference/operations/blur.js';
import { binParticles, drawGlow, stepParticles } from '../reference/scene.js';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { describeBackends, engineFor } from '../support/engines.js';
import { expectPixels } from '../support/expectations.js';
import { flat } from '../support/images.js';

const PASSES = [
  'render_mesh',
  'reduce_luminance',
  'blur_image',
  'prefix_sum',
  'particle_step',
  'rasterize_particles',
  'tile_bin_particles',
];
const SIZE = { width: 100, height: 67 };

/** The manual's definition, with no camera and no triangles. */
function expectedQuad({ width, height }) {
  const lit = 0.18 + (0.82 * 0.68) / Math.hypot(0.35, 0.65, 0.68);
  return generate({ width, height, format: 'u8' }, (column, row) => {
    const [u, v] = [(column + 0.5) / width, (row + 0.5) / height];
    const [x, y] = [2.4 * (-1.6 + 3.2 * u), 2.4 * (1 - 2 * v)];
    if (Math.abs(x) > 1.25 || Math.abs(y) > 0.75) return [0.07 + 0.18 * v, 0.1 + 0.18 * v, 0.12 + 0.18 * v, 1];
    const isGold = (Math.floor((x + 1.25) / 0.625) + Math.floor((y + 0.75) / 0.375)) % 2 === 0;
    return [...(isGold ? [238, 196, 105] : [53, 104, 130]).map((level) => (lit * level) / 255), 1];
  });
}

function expectedPositions(count, frames) {
  const start = { positions: [], velocities: [] };
  for (let i = 0; i < count; i++) {
    const [a, r] = [(2 * Math.PI * i) / count, 0.18 + (0.22 * ((7 * i) % count)) / count];
    start.positions.push(0.5 + r * Math.cos(a), 0.5 + 0.62 * r * Math.sin(a));
    start.velocities.push(-0.18 * Math.sin(a), 0.16 * Math.cos(a));
  }
  const bounds = { left: 0.05, right: 0.95, top: 0.08, bottom: 0.92 };
  return stepParticles(start, { dt: 1 / 120, steps: 24 * frames, bounds }).positions;
}

const expectedCounts = (positions) => binParticles(positions, SIZE).map(({ length }) => length);

describeBackends('the default scene', (kiln, backend) => {
  test('is seven passes in one submission, which give what the manual defines', async () => {
    const scene = new DefaultScene(kiln, { ...SIZE, particles: 96, layout: 'aos' });
    const submit = vi.spyOn(CheckedDevice.prototype, 'submit');
    onTestFinished(() => vi.restoreAllMocks());
    const frame = await scene.nextFrame();
    expect(kiln.lastProfile.passes.map(({ name }) => name)).toEqual(PASSES);
    // Uploads and readbacks have command buffers of their own.
    const computing = submit.mock.calls.map(([activity]) => activity).filter((it) => it.startsWith('running'));
    expect(computing).toEqual(backend === 'gpu' ? [`running ${PASSES.join(', ')}`] : []);

    const [quad, positions] = [expectedQuad(SIZE), expectedPositions(96, 1)];
    const luminances = stored(quad).data.map((value, i) => value * [0.2126, 0.7152, 0.0722, 0][i % 4]);
    expectPixels(frame.reference, quad);
    expect(frame.stats.meanLuminance).toBeCloseTo(luminances.reduce((a, b) => a + b) / 6700, 4);
    const kernel = [1, 2, 1].map((weight) => [weight, 2 * weight, weight]);
    expectPixels(frame.blur, convolve.reference(fromPixels(frame.reference), { kernel }));
    expect(frame.prefix.join(' ')).toBe('0 1 1 2 3 3 4 4 5 6 6 6 7 8 9 9');
    expectPixels(frame.particles, drawGlow(positions, { ...SIZE, sigma: [100, 67].map((it) => it / Math.sqrt(3200)) }));
    expect([...frame.counts]).toEqual(expectedCounts(positions));
  });
});

describe('kiln scene', async () => {
  const kiln = await engineFor('cpu');
  const scene = (cwd, ...args) => runKiln(['scene', '--backend', 'cpu', '--size', '100x67', ...args], { cwd });
  const open = async (...path) => (await kiln.open(join(...path))).pixels();

  test('writes five files of the last frame, and --check notices only real changes', async () => {
    const cwd = temporaryFolder();
    const settings = ['--frames', '5', '--particles', '50', '--glow', '3'];
    expect(scene(cwd, ...settings, '-o', 'a/b')).toMatchObject({ status: 0, stderr: '' });
    expect(readdirSync(join(cwd, 'a/b'))).toHaveLength(5);
    const positions = expectedPositions(50, 5);
    expectPixels(await open(cwd, 'a/b/engine-particles.ppm'), drawGlow(positions, { ...SIZE, sigma: 3 }));
    const metrics = readFileSync(join(cwd, 'a/b/engine-metrics.txt'), 'utf8');
    expect(metrics).toMatch(/^cpu_frame_ms: \d+\.\d+\ngpu_frame_ms: n\/a\ngpu_kernel_ms: n\/a$/m);
    expect(metrics).toContain(`tile_counts: ${expectedCounts(positions).join(' ')}\n`);

    const same = scene(
      cwd,
      ...settings,
      '--check',
      'a/b',
      '--tolerance',
      '0',
      '--layout',
      'soa',
      '--frames-in-flight',
      '1',
    );
    expect(same.status).toBe(0);
    expect(same.stdout).toMatch(/render_mesh_ms +[\d.]+ +[\d.]+/);
    expect(readdirSync(cwd)).toEqual(['a']);
    expect(scene(cwd, ...settings, '--check', 'a/b', '--glow', '3.2')).toMatchObject({
      status: 1,
      stderr: 'kiln: this run differs from a/b in engine-particles.ppm\n',
    });
    expect(scene(cwd, '--check', 'a/b', '-o', './a/b/').status).toBe(2);
  });

  test("frames a user's mesh, with their texture", async () => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'far.obj'), 'v 90 90 5\nv 110 90 5\nv 100 110 5\nf 1 2 3');
    await kiln.fromPixels(flat(2, 2, [255, 0, 0, 255])).save(join(cwd, 'red.png'));
    expect(scene(cwd, '--mesh', 'far.obj', '--texture', 'red.png').status).toBe(0);
    const { data } = await open(cwd, 'kiln-scene/engine-reference.ppm');
    const middle = 4 * (33 * 100 + 50);
    expect([...data.subarray(middle, middle + 3)]).toEqual([188, 0, 0]);
  });

  test.each([
    [['--mesh', 'broken.obj'], 1, 'broken.obj, line 2: expected a vertex number of at most 1, got 2'],
    [['--check', 'nowhere', '-o', 'kiln-scene'], 1, 'cannot read nowhere/engine-reference.ppm'],
    [['--size', '0x10'], 2, '--size must be like 1920x1080'],
    [['--particles', 'many'], 2, '--particles must be a whole number'],
  ])('%j fails, and writes nothing', (args, status, message) => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'broken.obj'), 'v 0 0 0\nf 1 2 3');
    expect(scene(cwd, ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, 'kiln-scene'))).toBe(false);
  });
});
