import type { KilnArray } from '../api/array/array.js';
import { prepareElements } from '../api/array/io.js';
import type { KilnEngine } from '../api/engine.js';
import type { KilnImage } from '../api/image/image.js';
import { prepareStats, type Stats } from '../api/image/measurements.js';
import { preparePixels } from '../api/image/pixel-io.js';
import type { Pixels } from '../core/pixels.js';
import type { Size } from '../core/region.js';
import { measureMoments } from '../kernels/histogram/stats/stats.js';
import type { ParticleLayout } from '../kernels/scene/particles/layout.js';
import type { PreparedRequest } from '../runtime/session.js';
import type { Camera } from './camera.js';
import { BLUR, CAMERA, checker, FRAME_STEP, GLOW_SIGMA, PREFIX_INPUT, QUAD, spiral } from './default-data.js';
import { createMesh, type Mesh } from './mesh.js';
import { createParticles, type Particles } from './particles.js';

export const PICTURE_NAMES = ['reference', 'blur', 'particles', 'tile-heatmap'] as const;
export type PictureName = (typeof PICTURE_NAMES)[number];

export interface SceneSettings extends Size {
  readonly particles: number;
  readonly layout: ParticleLayout;
  /** The glow's sigma, in pixels. */
  readonly glow?: number;
  readonly mesh?: Mesh;
  readonly texture?: KilnImage;
}

export type SceneFrame = Record<PictureName, Pixels> & {
  readonly stats: Stats;
  readonly prefix: Uint32Array;
  readonly counts: Uint32Array;
};

/** Seven passes that mix rendering, reduction, a scan, simulation and binning. */
export class DefaultScene {
  readonly #kiln: KilnEngine;
  readonly #settings: SceneSettings;
  readonly #particles: Particles;
  readonly #reference: KilnImage;
  readonly #blur: KilnImage;
  readonly #prefix: KilnArray<'u32'>;

  constructor(kiln: KilnEngine, settings: SceneSettings) {
    const { width, height, layout, mesh, texture = kiln.fromPixels(checker()) } = settings;
    this.#kiln = kiln;
    this.#settings = settings;
    const camera = mesh ? cameraFor(mesh) : CAMERA;
    this.#reference = (mesh ?? createMesh(kiln, QUAD)).render({ width, height, camera, texture });
    this.#blur = this.#reference.convolve(BLUR);
    this.#prefix = kiln.array(PREFIX_INPUT).scan();
    this.#particles = createParticles(kiln, spiral(settings.particles), { layout });
  }

  /** Moves the particles on, and computes everything in one request. The pictures reuse `spare`'s arrays. */
  nextFrame(spare?: SceneFrame): Promise<SceneFrame> {
    const { width, height, glow } = this.#settings;
    const { session } = this.#kiln;
    const step = this.#particles.step(FRAME_STEP);
    const sigma = glow ?? ([GLOW_SIGMA * width, GLOW_SIGMA * height] as const);
    const lit = this.#particles.glow({ width, height, sigma });
    const bins = this.#particles.bin({ width, height });
    const reference = this.#reference.node;
    /** One result. All the kernels that it and `unread` are the first to need are timed as the pass `group`. */
    const pass = <T>(group: string, request: PreparedRequest<T>, ...unread: KilnArray<'u32'>[]): Promise<T> => {
      const targets = [...request.targets, ...unread.map(({ nodes }) => ({ node: nodes.elements }))];
      return session.request(group, () => ({ ...request, targets: targets.map((it) => ({ ...it, group })) }));
    };
    const picture = (name: PictureName, { node }: KilnImage): PreparedRequest<Pixels> =>
      preparePixels(session, node, { into: spare?.[name].data });
    // Passes are planned in the order of their results.
    return this.#kiln.run({
      reference: pass('render_mesh', picture('reference', this.#reference)),
      stats: pass('reduce_luminance', prepareStats(reference, measureMoments(reference))),
      blur: pass('blur_image', picture('blur', this.#blur)),
      prefix: pass('prefix_sum', prepareElements(this.#prefix.nodes, {})),
      step,
      particles: pass('rasterize_particles', picture('particles', lit)),
      'tile-heatmap': pass('tile_bin_particles', picture('tile-heatmap', bins.heatMap), bins.offsets, bins.indices),
      counts: bins.counts,
    });
  }
}

/** A mesh that was placed in front of the scene's own camera is seen from there. Any other is framed. */
function cameraFor({ geometry: { low, high } }: Mesh): Camera {
  const [x, y, z] = low.map((least, axis) => (least + high[axis]) / 2);
  const isInView = high[2] < 0 && Math.abs(x) < -z * CAMERA.aspect && Math.abs(y) < -z;
  return isInView ? { ...CAMERA, aspect: undefined } : {};
}
