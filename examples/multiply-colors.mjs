// One workgroup for each colour, and one thread for each of its channels.
import { createEngine } from 'kiln-gpu';

const kiln = await createEngine({ backend: 'gpu' });

const multiply = await kiln.kernel(`
  var<storage, read> lights: array<vec4f>;
  var<storage, read> paints: array<vec4f>;
  // Not vec4f: threads that write parts of one vector may overwrite each other.
  var<storage, read_write> seen: array<array<f32, 4>>;

  @compute @workgroup_size(4)
  fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) channel: u32) {
    seen[group.x][channel] = lights[group.x][channel] * paints[group.x][channel];
  }`);

const lights = [
  [1, 1, 1, 1],
  [1, 0.5, 0.25, 1],
  [0, 0.5, 1, 0.5],
];
const paints = [
  [0.25, 0.5, 0.75, 1],
  [0.5, 0.5, 0.5, 1],
  [1, 0.25, 0, 0.5],
];

const { length } = lights;
const { seen } = multiply.dispatch({ workgroups: length }, { lights, paints, seen: { length } });
for (const [i, color] of (await seen.read()).entries()) console.log(`${lights[i]} × ${paints[i]} = ${color}`);
