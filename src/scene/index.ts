// kiln-gpu/scene: it runs in Node and in browsers, on any engine.
export { type ObjMesh, parseObj } from '../formats/obj.js';
export type { ParticleLayout } from '../kernels/scene/particles/layout.js';
export type { BinOptions, TileBins } from './bins.js';
export type { Camera } from './camera.js';
export type { GlowOptions } from './glow.js';
export { createMesh, type Light, type Mesh, type MeshData, type RenderOptions } from './mesh.js';
export type { Rgb, Vector } from './parameters.js';
export {
  createParticles,
  type ParticleData,
  type ParticleOptions,
  type Particles,
  type StepOptions,
} from './particles.js';
