// Every ray against every triangle, and every pixel against every particle, in float64.

import { generate, pixelAt } from './image.js';

const add = (a, b) => a.map((it, i) => it + b[i]);
const scale = (a, factor) => a.map((it) => it * factor);
const subtract = (a, b) => add(a, scale(b, -1));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scale(a, 1 / Math.hypot(...a));
const itemOf = (list, index, size) => Array.from({ length: size }, (_, i) => Math.fround(list[size * index + i]));

/** Nearer than this to an edge of a triangle or a texel, float32 may fall on either side. */
const TIE = 1e-4;
const UNCHECKED = [Number.NaN, Number.NaN, Number.NaN, 1];

/** A function from a pixel to its colour. `texture` is a reference image. The camera must be given in full. */
export function meshShader(mesh, { width, height, camera, light = {}, texture, filter, background = {} }) {
  const { position, target, up = [0, 1, 0], fov, aspect = width / height } = camera;
  const { direction = [-0.35, 0.65, 0.68], ambient = 0.18 } = light;
  const { top = [0.07, 0.1, 0.12], bottom = [0.25, 0.28, 0.3] } = background;
  const forward = unit(subtract(target, position));
  const right = unit(cross(forward, up));
  const half = Math.tan((fov * Math.PI) / 360);
  const triangles = Array.from({ length: mesh.indices.length / 3 }, (_, i) => {
    const vertices = [0, 1, 2].map((k) => mesh.indices[3 * i + k]);
    const [a, b, c] = vertices.map((vertex) => subtract(itemOf(mesh.positions, vertex, 3), position));
    const normal = cross(subtract(b, a), subtract(c, a));
    return { vertices, normal, height: dot(normal, a), sides: [cross(b, c), cross(c, a), cross(a, b)] };
  });
  return (x, y) => {
    const [u, v] = [(x + 0.5) / width, (y + 0.5) / height];
    const ray = add(
      add(forward, scale(right, (2 * u - 1) * half * aspect)),
      scale(cross(right, forward), (1 - 2 * v) * half),
    );
    const hit = nearestHit(triangles, ray);
    if (!hit) return [...add(scale(top, 1 - v), scale(bottom, v)), 1];
    if (Math.min(...hit.weights) < TIE) return UNCHECKED;
    const blend = (items) => items.map((item, k) => scale(item, hit.weights[k])).reduce(add);
    const normal = mesh.normals
      ? blend(hit.vertices.map((it) => unit(itemOf(mesh.normals, it, 3))))
      : scale(hit.normal, -dot(hit.normal, ray));
    const uv = mesh.uvs ? blend(hit.vertices.map((it) => itemOf(mesh.uvs, it, 2))) : [0, 0];
    const texel = texture ? sample(texture, uv, filter) : [1, 1, 1];
    return [...scale(texel, ambient + (1 - ambient) * Math.max(0, dot(unit(normal), unit(direction)))), 1];
  };
}

function nearestHit(triangles, ray) {
  let nearest;
  for (const triangle of triangles) {
    const facing = dot(triangle.normal, ray);
    const distance = triangle.height / facing;
    if (!(distance > 0 && distance < (nearest?.distance ?? Number.POSITIVE_INFINITY))) continue;
    const weights = triangle.sides.map((side) => dot(side, ray) / facing);
    if (weights.every((weight) => weight > -TIE)) nearest = { ...triangle, distance, weights };
  }
  return nearest;
}

function sample(texture, [u, v], filter) {
  const [x, y] = [u * texture.width, (1 - v) * texture.height];
  const at = (column, row) => pixelAt(texture, Math.floor(column), Math.floor(row), 'wrap').slice(0, 3);
  if (filter !== 'bilinear') {
    return [x, y].some((it) => Math.abs(it - Math.round(it)) < TIE) ? UNCHECKED.slice(0, 3) : at(x, y);
  }
  const [right, down] = [x, y].map((it) => it - 0.5 - Math.floor(it - 0.5));
  const row = (line) => add(scale(at(x - 0.5, line), 1 - right), scale(at(x + 0.5, line), right));
  return add(scale(row(y - 0.5), 1 - down), scale(row(y + 0.5), down));
}

export function renderMesh(mesh, options) {
  return generate({ ...options, format: 'u8' }, meshShader(mesh, options));
}

export function stepParticles(particles, { dt, steps = 1, bounds = {} }) {
  const { left = 0, top = 0, right = 1, bottom = 1 } = bounds;
  const [positions, velocities] = [Array.from(particles.positions), Array.from(particles.velocities)];
  for (let i = 0; i < positions.length; i++) {
    const [low, high] = i % 2 === 0 ? [left, right] : [top, bottom];
    for (let step = 0; step < steps; step++) {
      positions[i] += velocities[i] * dt;
      if (positions[i] < low || positions[i] > high) velocities[i] = -velocities[i];
      positions[i] = Math.min(high, Math.max(low, positions[i]));
    }
  }
  return { positions, velocities };
}

/** A list of particle numbers for each tile. */
export function binParticles(positions, { width, height, tileSize = 32 }) {
  const columns = Math.ceil(width / tileSize);
  const lists = Array.from({ length: columns * Math.ceil(height / tileSize) }, () => []);
  for (let i = 0; i < positions.length / 2; i++) {
    const [u, v] = [positions[2 * i], positions[2 * i + 1]];
    if (!(u >= 0 && u < 1 && v >= 0 && v < 1)) continue;
    lists[Math.floor((v * height) / tileSize) * columns + Math.floor((u * width) / tileSize)].push(i);
  }
  return lists;
}

/** A function from a pixel to its colour. */
export function glowShader(positions, { width, height, sigma = 2, intensity = 1, ...colors }) {
  const { background = [0.03, 0.05, 0.08], halo = [0.12, 0.25, 0.6], core = [0.9, 0.7, 0.28] } = colors;
  const [across, down] = typeof sigma === 'number' ? [sigma, sigma] : sigma;
  return (x, y) => {
    let g = 0;
    for (let i = 0; i < positions.length; i += 2) {
      const [dx, dy] = [(x + 0.5 - positions[i] * width) / across, (y + 0.5 - positions[i + 1] * height) / down];
      g += intensity * Math.exp(-(dx * dx + dy * dy) / 2) || 0;
    }
    return [...add(add(background, scale(halo, g)), scale(core, Math.min(g, 1) ** 1.5)), 1];
  };
}

export function drawGlow(positions, options) {
  return generate({ ...options, format: 'u8' }, glowShader(positions, options));
}
