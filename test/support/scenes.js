import { seededRandom } from './images.js';

/** A closed, bumpy ring round the z axis, of 2 × `around` × `across` triangles. */
export function torus(around, across) {
  const mesh = { positions: [], normals: [], uvs: [], indices: [] };
  for (let i = 0; i <= around; i++) {
    for (let j = 0; j <= across; j++) {
      // The seam's two sides differ in uv, and must not differ in position.
      const [a, b] = [(2 * Math.PI * (i % around)) / around, (2 * Math.PI * (j % across)) / across];
      const normal = [Math.cos(a) * Math.cos(b), Math.sin(a) * Math.cos(b), Math.sin(b)];
      const tube = 0.4 + 0.03 * Math.sin(9 * a) * Math.sin(5 * b);
      mesh.positions.push(Math.cos(a) + tube * normal[0], Math.sin(a) + tube * normal[1], tube * normal[2]);
      mesh.normals.push(...normal);
      mesh.uvs.push((3 * i) / around - 1, j / across);
      const [here, next] = [i * (across + 1) + j, (i + 1) * (across + 1) + j];
      if (i < around && j < across) mesh.indices.push(here, next, next + 1, here, next + 1, here + 1);
    }
  }
  return mesh;
}

/** Particles all over the picture, and up to `overhang` beyond it. */
export function scattered(count, { seed = 1, overhang = 0 } = {}) {
  const random = seededRandom(seed);
  return {
    positions: Float32Array.from({ length: 2 * count }, () => random() * (1 + 2 * overhang) - overhang),
    velocities: Float32Array.from({ length: 2 * count }, () => random() - 0.5),
  };
}
