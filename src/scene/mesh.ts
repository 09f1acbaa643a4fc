import type { KilnEngine } from '../api/engine.js';
import { KilnImage } from '../api/image/image.js';
import { nodeOfPicture } from '../api/image/pixel-io.js';
import { choice, invalidParameter, number, parseOptions, satisfying } from '../core/parameters.js';
import type { Picture } from '../core/pixels.js';
import { castRays, type Geometry, prepareGeometry } from '../kernels/scene/raycast/raycast.js';
import type { Session } from '../runtime/session.js';
import { aimCamera, type Camera, normalize } from './camera.js';
import {
  floatsOf,
  group,
  LARGEST_COORDINATE,
  numberList,
  parsePictureOptions,
  type Rgb,
  rgb,
  sessionOf,
  type Vector,
  vector,
} from './parameters.js';

/** Indexed triangles, as arrays or typed arrays. They are copied. */
export interface MeshData {
  /** x, y and z for each vertex. */
  positions: ArrayLike<number>;
  /** Three vertex numbers, from 0, for each triangle. */
  indices: ArrayLike<number>;
  /** x, y and z for each vertex. Where they are absent or zero, a triangle is flat and faces the camera. */
  normals?: ArrayLike<number>;
  /** u and v for each vertex. 0, 0 is the texture's bottom left corner, and it repeats past 1. */
  uvs?: ArrayLike<number>;
}

/** A hit is coloured texel × (ambient + (1 − ambient) max(normal · direction, 0)). */
export interface Light {
  /** Towards the light; by default from above, left and +z. */
  direction?: Vector;
  /** By default 0.18. */
  ambient?: number;
}

/** How `Mesh.render` draws. */
export interface RenderOptions {
  width: number;
  height: number;
  camera?: Camera;
  light?: Light;
  /** Any image, whose alpha is ignored; by default plain white. */
  texture?: KilnImage;
  /** How the texture is sampled; by default `nearest`. */
  filter?: 'nearest' | 'bilinear';
  /** What rays that miss see: a blend from the top of the picture to its bottom. */
  background?: { top?: Rgb; bottom?: Rgb };
}

const MESH_DATA = {
  positions: numberList('Three for each vertex.'),
  indices: numberList('Three for each triangle.'),
  normals: numberList('Three for each vertex.').optional(),
  uvs: numberList('Two for each vertex.').optional(),
};

const RENDER_OPTIONS = {
  camera: group('Where the rays go.'),
  light: group('A distant light.'),
  texture: satisfying<KilnImage>('image', 'an image', (it) => it instanceof KilnImage).optional(),
  filter: choice(['nearest', 'bilinear']).default('nearest'),
  background: group('What rays that miss see.'),
};

const LIGHT_OPTIONS = {
  direction: vector('Towards the light.').default([-0.35, 0.65, 0.68]),
  ambient: number(0, 1).default(0.18),
};

const BACKGROUND_OPTIONS = {
  top: rgb('At the top edge.').default([0.07, 0.1, 0.12]),
  bottom: rgb('At the bottom edge.').default([0.25, 0.28, 0.3]),
};

const WHITE: Picture = { width: 1, height: 1, channels: 1, data: Uint8ClampedArray.of(255), opaque: true, gray: true };

/** Triangles that are ready to be drawn, any number of times. */
export class Mesh {
  /** @internal */
  readonly geometry: Geometry;
  readonly #session: Session;
  readonly #white = nodeOfPicture(WHITE);

  /** @internal */
  constructor(session: Session, geometry: Geometry) {
    this.#session = session;
    this.geometry = geometry;
  }

  /** A lazy, opaque image of one ray through the centre of each pixel. */
  render(options: RenderOptions): KilnImage {
    const given = parsePictureOptions(this.#session, 'render', RENDER_OPTIONS, options);
    const { width, height, texture, filter } = given;
    const { direction, ambient } = parseOptions('render: light', LIGHT_OPTIONS, given.light);
    const light = normalize(direction);
    if (!light) throw invalidParameter('render: light', 'direction', 'longer than 0', direction);
    const node = castRays(this.geometry, texture?.node ?? this.#white, filter === 'bilinear', {
      ...aimCamera(given.camera, { width, height }, this.geometry),
      ...parseOptions('render: background', BACKGROUND_OPTIONS, given.background),
      size: [width, height],
      light,
      ambient,
    });
    return new KilnImage(this.#session, node);
  }
}

/** Checks a mesh and builds its bounding volume hierarchy. */
export function createMesh(kiln: KilnEngine, data: MeshData): Mesh {
  const owner = 'createMesh';
  const session = sessionOf(owner, kiln);
  const given = parseOptions(owner, MESH_DATA, data);
  const limit = LARGEST_COORDINATE;
  const positions = floatsOf(owner, 'positions', given.positions, { size: 3, limit });
  const items = positions.length / 3;
  const normals = given.normals && floatsOf(owner, 'normals', given.normals, { size: 3, items, limit });
  const uvs = given.uvs && floatsOf(owner, 'uvs', given.uvs, { size: 2, items, limit });
  return new Mesh(session, prepareGeometry(positions, indicesOf(given.indices, items), normals, uvs));
}

function indicesOf(list: ArrayLike<unknown>, vertexCount: number): Uint32Array {
  if (list.length === 0 || list.length % 3 !== 0) {
    throw invalidParameter('createMesh', 'the length of indices', 'a multiple of 3, from 3 up', list.length);
  }
  for (let i = 0; i < list.length; i++) {
    const index = list[i] as number;
    if (Number.isInteger(index) && index >= 0 && index < vertexCount) continue;
    const name = `indices[${i}], in triangle ${Math.floor(i / 3)},`;
    throw invalidParameter('createMesh', name, `a whole number below the ${vertexCount} vertices`, index);
  }
  return new Uint32Array(list as ArrayLike<number>);
}
