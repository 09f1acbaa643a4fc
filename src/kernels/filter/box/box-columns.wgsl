// A thread slides a window down a band of four columns. Rows go in batches, so that many loads are in flight at once.

#import TRANSPARENT from abi
#import SOURCE_BORDER, sourceRow, sourceView from kernel-kit/image/input as source
#import resultHas, resultPosition, resultView from kernel-kit/image/output as result
#import threadAt, WORKGROUP_X, WORKGROUP_Y from kernel-kit/workgroup/grid
#import minus, plus, radius, Terms from ./box-sums
#expect BATCH, Means, meansOf, storeMeans, termsAt

var<uniform> bandRows: u32;

fn termsInRow(quad: u32, y: i32) -> Terms {
  let row = sourceRow(y);
  if (SOURCE_BORDER == TRANSPARENT) {
    if (row < 0) {
      return Terms();
    }
  }
  return termsAt(u32(row) * sourceView.pitch + quad);
}

fn addRow(sums: ptr<function, Terms>, terms: Terms) {
  @unroll for (var i = 0; i < 4; i++) {
    (*sums)[i] = plus((*sums)[i], terms[i]);
  }
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = threadAt(id) * vec2u(1, bandRows);
  if (!resultHas(first)) {
    return;
  }
  let top = resultPosition(first).y;
  var sums = Terms();
  var y = top - radius;
  for (; y + BATCH <= top + radius; y += BATCH) {
    @unroll for (var row = 0; row < BATCH; row++) {
      addRow(&sums, termsInRow(first.x, y + row));
    }
  }
  for (; y < top + radius; y++) {
    addRow(&sums, termsInRow(first.x, y));
  }

  for (var done = 0u; done < min(bandRows, u32(resultView.size.y) - first.y); done += BATCH) {
    var means = array<Means, BATCH>();
    @unroll for (var row = 0; row < BATCH; row++) {
      let centre = top + i32(done) + row;
      addRow(&sums, termsInRow(first.x, centre + radius));
      let leaving = termsInRow(first.x, centre - radius);
      means[row] = meansOf(sums, first + vec2u(0, done + u32(row)));
      @unroll for (var i = 0; i < 4; i++) {
        sums[i] = minus(sums[i], leaving[i]);
      }
    }
    @unroll for (var row = 0; row < BATCH; row++) {
      let place = first + vec2u(0, done + u32(row));
      if (resultHas(place)) {
        storeMeans(place, means[row]);
      }
    }
  }
}
