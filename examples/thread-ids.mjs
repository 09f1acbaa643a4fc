// A dispatch in three dimensions, in which every thread records its four ids.
import { createEngine } from 'kiln-gpu';

const kiln = await createEngine({ backend: 'gpu' });

const record = await kiln.kernel(`
  struct Ids { group: vec3u, local: vec3u, global: vec3u, index: u32 }

  const SIZE = vec3u(4, 3, 2);
  var<storage, read_write> threads: array<Ids>;

  @compute @workgroup_size(SIZE.x, SIZE.y, SIZE.z)
  fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(global_invocation_id) global: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(num_workgroups) groups: vec3u,
  ) {
    let grid = groups * SIZE;
    threads[(global.z * grid.y + global.y) * grid.x + global.x] = Ids(group, local, global, index);
  }`);

const workgroups = [2, 3, 2];
const length = workgroups.reduce((total, count, axis) => total * count * record.workgroupSize[axis], 1);

const { threads } = record.dispatch({ workgroups }, { threads: { length } });
for (const { group, local, global, index } of await threads.read()) {
  console.log(`global ${global}  workgroup ${group}  local ${local}  index ${index}`);
}
