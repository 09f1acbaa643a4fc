import * as wasm from '../../../generated/entries.js';
import { ANY_CHANNELS, type BufferNode, type ImageNode, Input, sourceNode, tileNode } from '../../../graph/nodes.js';
import { bufferOf, rgbaOf } from '../../../graph/types.js';
import type { Triple, WorkgroupShape } from '../../../wgsl/shader.js';
import { buildBvh } from './bvh.js';
import raycastWgsl from './raycast.wgsl';

/** A square, so that the rays of one subgroup stay close together. */
const RAY_BUNDLE: WorkgroupShape = [8, 8];

/** A mesh in the form that rays walk, and the box round it. */
export interface Geometry {
  readonly nodes: BufferNode;
  readonly corners: BufferNode;
  readonly vertices: BufferNode;
  readonly low: Triple;
  readonly high: Triple;
}

/** The camera, the light and the sky. Directions have unit length. */
export type ShotSettings = {
  readonly origin: Triple;
  readonly right: Triple;
  readonly down: Triple;
  readonly forward: Triple;
  readonly light: Triple;
  readonly top: Triple;
  readonly bottom: Triple;
  readonly size: readonly [width: number, height: number];
  /** What one pixel covers, at a distance of 1. */
  readonly pixelSize: readonly [number, number];
  readonly ambient: number;
};

/** Every index must be in range, and every number finite. */
export function prepareGeometry(
  positions: Float32Array,
  indices: Uint32Array,
  normals?: Float32Array,
  uvs?: Float32Array,
): Geometry {
  const { nodes, order } = buildBvh(positions, indices);
  const corners = new Float32Array(4 * indices.length);
  const cornerWords = new Uint32Array(corners.buffer);
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[3 * order[Math.floor(i / 3)] + (i % 3)];
    for (let axis = 0; axis < 3; axis++) corners[4 * i + axis] = positions[3 * vertex + axis];
    cornerWords[4 * i + 3] = vertex;
  }
  const vertices = new Float32Array((5 * positions.length) / 3);
  for (let i = 0; i < positions.length / 3; i++) {
    const length = normals && Math.hypot(normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]);
    if (length) for (let axis = 0; axis < 3; axis++) vertices[5 * i + axis] = normals[3 * i + axis] / length;
    if (uvs) for (let axis = 0; axis < 2; axis++) vertices[5 * i + 3 + axis] = uvs[2 * i + axis];
  }
  const nodeOf = (data: Float32Array): BufferNode => sourceNode(bufferOf(data.byteLength), data);
  return {
    nodes: nodeOf(nodes),
    corners: nodeOf(corners),
    vertices: nodeOf(vertices),
    low: [nodes[0], nodes[1], nodes[2]],
    high: [nodes[4], nodes[5], nodes[6]],
  };
}

export function castRays(geometry: Geometry, image: ImageNode, bilinear: boolean, given: ShotSettings): ImageNode {
  const [nodes, corners, vertices] = [geometry.nodes, geometry.corners, geometry.vertices].map((it) => new Input(it));
  const texture = new Input(image, { accepts: ANY_CHANNELS });
  const shot = { ...given, margin: roundingMargin(geometry, given.origin) };
  return tileNode(rgbaOf({ width: shot.size[0], height: shot.size[1] }, 'u8', { opaque: true }), {
    name: 'raycast',
    inputs: [nodes, corners, vertices, texture],
    cost: 60 * Math.log2(nodes.node.type.byteLength),
    gpu(pass) {
      const { result } = pass;
      pass.dispatch(
        { label: 'raycast', modules: [raycastWgsl], workgroup: RAY_BUNDLE, constants: { BILINEAR: bilinear } },
        { threads: [result.region.width, result.region.height] },
        { nodes, corners, vertices, texture, result, shot },
      );
    },
    cpu(tile) {
      const mesh = { nodes: tile.address(nodes), corners: tile.address(corners), vertices: tile.address(vertices) };
      const row = tile.scratch(16 * (tile.region.width + 1));
      tile.call(wasm.raycast({ result: tile.result, shot, ...mesh, texture: tile.view(texture), bilinear, row }));
    },
  });
}

/** Sixteen roundings' worth of the way to the farthest corner. */
function roundingMargin({ low, high }: Geometry, origin: Triple): number {
  return 2 ** -20 * Math.hypot(...origin.map((at, axis) => Math.max(at - low[axis], high[axis] - at)));
}
