// A thread slides a window down a band of four columns. Rows go in batches, so that many loads are in flight at once.

#import TRANSPARENT from abi
#import SOURCE_BORDER, sourceQuad, sourceRow, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultStore, resultView from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import Fixed, meanOf, minus, plus, radius, toFixed from ./box-sums
#import lumaOf from kernel-kit/color/luma
#expect BATCH, OF_LUMA

var<uniform> bandRows: u32;

alias Sums = array<Fixed, 4>;

fn quadInRow(quad: u32, y: i32) -> Quad {
  let row = sourceRow(y);
  if (SOURCE_BORDER == TRANSPARENT) {
    if (row < 0) {
      return Quad();
    }
  }
  return sourceQuad(u32(row) * sourceView.pitch + quad);
}

fn termOf(color: vec4f) -> Fixed {
  if (OF_LUMA) {
    return toFixed(vec4f(lumaOf(color.rgb)));
  }
  return toFixed(color);
}

fn addRow(sums: ptr<function, Sums>, quad: Quad) {
  @unroll for (var i = 0; i < 4; i++) {
    (*sums)[i] = plus((*sums)[i], termOf(quad[i]));
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, bandRows);
  if (!resultHas(first)) {
    return;
  }
  let top = resultPosition(first).y;
  var sums = Sums();
  var y = top - radius;
  for (; y + BATCH <= top + radius; y += BATCH) {
    @unroll for (var row = 0; row < BATCH; row++) {
      addRow(&sums, quadInRow(first.x, y + row));
    }
  }
  for (; y < top + radius; y++) {
    addRow(&sums, quadInRow(first.x, y));
  }

  for (var done = 0u; done < min(bandRows, u32(resultView.size.y) - first.y); done += BATCH) {
    var means = array<Quad, BATCH>();
    @unroll for (var row = 0; row < BATCH; row++) {
      let centre = top + i32(done) + row;
      addRow(&sums, quadInRow(first.x, centre + radius));
      let leaving = quadInRow(first.x, centre - radius);
      @unroll for (var i = 0; i < 4; i++) {
        means[row][i] = meanOf(sums[i]);
        sums[i] = minus(sums[i], termOf(leaving[i]));
      }
    }
    @unroll for (var row = 0; row < BATCH; row++) {
      let place = first + vec2u(0, done + u32(row));
      if (resultHas(place)) {
        resultStore(place, means[row]);
      }
    }
  }
}
