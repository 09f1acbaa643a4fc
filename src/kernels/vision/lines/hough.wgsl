// A workgroup counts the votes for one angle and a window of ρ, in workgroup memory, so the result needs no atomics.

#import bitsVector, bitsView from kernel-kit/image/input as bits
#import resultHas, resultStoreValues, resultView from kernel-kit/image/output as result
#import WORKGROUP_X, workgroupAt from kernel-kit/workgroup/grid
#expect WINDOW

// The cosine and the sine of each angle, times 2 to the power of `shift`. Products wrap round, and their sum is right.
var<storage, read> normals: array<vec2u>;
var<uniform> shift: u32;
var<uniform> bias: u32;
var<workgroup> votes: array<atomic<u32>, WINDOW>;

fn votesAt(bin: u32) -> f32 {
  return f32(atomicLoad(&votes[bin]));
}

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = workgroupAt(id) * vec2u(WINDOW / 4, 1);
  if (!resultHas(corner)) {
    return;
  }
  let normal = normals[corner.y];
  for (var index = thread; index < bitsView.pitch * u32(bitsView.size.y); index += WORKGROUP_X) {
    let y = index / bitsView.pitch;
    let column = 4 * (index - y * bitsView.pitch);
    // The padding of a row holds junk.
    let words = select(vec4u(), bitsVector(index), column + vec4u(0, 1, 2, 3) < vec4u(u32(bitsView.size.x)));
    @unroll for (var i = 0; i < 4; i++) {
      let start = bias + y * normal.y + 32 * (column + u32(i)) * normal.x;
      for (var word = words[i]; word != 0; word &= word - 1) {
        let bin = ((start + countTrailingZeros(word) * normal.x) >> shift) - 4 * corner.x;
        if (bin < WINDOW) {
          atomicAdd(&votes[bin], 1);
        }
      }
    }
  }
  workgroupBarrier();
  for (var quad = thread; quad < WINDOW / 4 && corner.x + quad < resultView.pitch; quad += WORKGROUP_X) {
    let bin = 4 * quad;
    resultStoreValues(corner + vec2u(quad, 0), vec4f(votesAt(bin), votesAt(bin + 1), votesAt(bin + 2), votesAt(bin + 3)));
  }
}
