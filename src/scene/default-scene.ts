import { KilnArray } from '../api/array/array.js';
import type { KilnEngine } from '../api/engine.js';
import { KilnImage } from '../api/image/image.js';
import { prepareStats, type Stats } from '../api/image/measurements.js';
import type { Pixels } from '../core/pixels.js';
import type { Size } from '../core/region.js';
import type { ImageNode } from '../graph/nodes.js';
import { measureMoments } from '../kernels/histogram/stats/stats.js';
import type { ParticleLayout } from '../kernels/scene/particles/layout.js';
import type { Camera } from './camera.js';
import { BLUR, CAMERA, checker, FRAME_STEP, GLOW_SIGMA, PREFIX_INPUT, QUAD, spiral } from './default-data.js';
import { createMesh, type Mesh } from './mesh.js';
import { asOnePass, renamed } from './named-passes.js';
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
    const rendered = (mesh ?? createMesh(kiln, QUAD)).render({ width, height, camera, texture });
    this.#reference = this.#image(renamed('render_mesh', rendered.node));
    this.#blur = this.#image(renamed('blur_image', this.#reference.convolve(BLUR).node));
    const { nodes } = kiln.array(PREFIX_INPUT).scan();
    this.#prefix = new KilnArray(kiln.session, { ...nodes, elements: renamed('prefix_sum', nodes.elements) });
    this.#particles = createParticles(kiln, spiral(settings.particles), { layout });
  }

  /** Moves the particles on, and computes everything in one request. The pictures reuse `spare`'s arrays. */
  nextFrame(spare?: SceneFrame): Promise<SceneFrame> {
    const { width, height, glow } = this.#settings;
    const { session } = this.#kiln;
    const step = this.#particles.step(FRAME_STEP);
    const sigma = glow ?? ([GLOW_SIGMA * width, GLOW_SIGMA * height] as const);
    const [lit] = asOnePass('rasterize_particles', [this.#particles.glow({ width, height, sigma }).node]);
    const bins = this.#particles.bin({ width, height });
    const lists = [bins.counts, bins.offsets, bins.indices].map(({ nodes }) => nodes.elements);
    const [heatMap, counts] = asOnePass('tile_bin_particles', [bins.heatMap.node, ...lists]);
    const moments = renamed('reduce_luminance', measureMoments(this.#reference.node));
    // Passes are planned in the order of their results.
    return this.#kiln.run({
      reference: this.#reference.pixels({ into: spare?.reference.data }),
      stats: session.request('stats', () => prepareStats(this.#reference.node, moments)),
      blur: this.#blur.pixels({ into: spare?.blur.data }),
      prefix: this.#prefix,
      step,
      particles: this.#image(lit).pixels({ into: spare?.particles.data }),
      'tile-heatmap': this.#image(heatMap).pixels({ into: spare?.['tile-heatmap'].data }),
      counts: new KilnArray(session, { type: 'u32', elements: counts }),
    });
  }

  #image(node: ImageNode): KilnImage {
    return new KilnImage(this.#kiln.session, node);
  }
}

/** A mesh that was placed in front of the scene's own camera is seen from there. Any other is framed. */
function cameraFor({ geometry: { low, high } }: Mesh): Camera {
  const [x, y, z] = low.map((least, axis) => (least + high[axis]) / 2);
  const isInView = high[2] < 0 && Math.abs(x) < -z * CAMERA.aspect && Math.abs(y) < -z;
  return isInView ? { ...CAMERA, aspect: undefined } : {};
}
