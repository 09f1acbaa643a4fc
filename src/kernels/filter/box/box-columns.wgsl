// A thread slides a window down a band of four columns. Rows go in batches, so that many loads are in flight at once.

var<uniform> bandRows: u32;

alias Sums = array<Fixed, 4>;

fn quadAt(quad: u32, y: i32) -> Quad {
  let row = sourceRow(y);
  if (SOURCE_BORDER == TRANSPARENT && row < 0) {
    return Quad();
  }
  return sourceQuad(u32(row) * sourceView.pitch + quad);
}

fn addRow(sums: ptr<function, Sums>, quad: Quad) {
  @unroll for (var i = 0; i < 4; i++) {
    (*sums)[i] = plus((*sums)[i], toFixed(quad[i]));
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
      addRow(&sums, quadAt(first.x, y + row));
    }
  }
  for (; y < top + radius; y++) {
    addRow(&sums, quadAt(first.x, y));
  }

  for (var done = 0u; done < min(bandRows, u32(resultView.size.y) - first.y); done += BATCH) {
    var means = array<Quad, BATCH>();
    @unroll for (var row = 0; row < BATCH; row++) {
      let centre = top + i32(done) + row;
      addRow(&sums, quadAt(first.x, centre + radius));
      let leaving = quadAt(first.x, centre - radius);
      @unroll for (var i = 0; i < 4; i++) {
        means[row][i] = meanOf(sums[i]);
        sums[i] = minus(sums[i], toFixed(leaving[i]));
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
