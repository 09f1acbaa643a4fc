// Filters down the source's columns and writes them as rows, so running it twice does both axes with coalesced reads.
// A thread makes four outputs from one sweep, in which each load has a weight for each of them.

// For each quad of a result row: the first source row, how many rows, and where their weights start.
var<storage, read> sweeps: array<vec4i>;
var<storage, read> weights: array<vec4f>;

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = threadAt(id).yx;
  if (!resultHas(place)) {
    return;
  }
  let column = sourceColumn(resultPosition(place).y);
  let sweep = sweeps[place.x];
  var sums: Quad;
  for (var i = 0; i < sweep.y; i++) {
    let color = weighted(sourceAt(column, sourceRow(sweep.x + i)));
    let weight = weights[sweep.z + i];
    sums += Quad(color * weight.x, color * weight.y, color * weight.z, color * weight.w);
  }
  resultStore(place, Quad(unweighted(sums[0]), unweighted(sums[1]), unweighted(sums[2]), unweighted(sums[3])));
}
