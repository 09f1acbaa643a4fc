// One thread for each order line: its amount is its product's price, looked up in a second buffer, times its count.
// WGSL has no f64, and an f32 cannot hold 0.10, so money is counted in whole cents.
import { createEngine } from 'kiln-gpu';

const kiln = await createEngine({ backend: 'gpu' });

const price = await kiln.kernel(`
  struct Product { id: u32, cents: u32 }
  struct Line { product: u32, count: u32, cents: u32 }

  var<storage, read> products: array<Product>;
  var<storage, read_write> lines: array<Line>;

  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    // The last workgroup has more threads than there are lines left.
    if (id.x >= arrayLength(&lines)) {
      return;
    }
    let line = &lines[id.x];
    for (var i = 0u; i < arrayLength(&products); i++) {
      if (products[i].id == (*line).product) {
        (*line).cents = products[i].cents * (*line).count;
      }
    }
  }`);

const products = [
  { id: 101, cents: 1999 },
  { id: 205, cents: 10 },
  { id: 317, cents: 45050 },
];
const order = [
  { product: 205, count: 3, cents: 0 },
  { product: 317, count: 1, cents: 0 },
  { product: 101, count: 12, cents: 0 },
];

const { lines } = price.dispatch({ threads: order.length }, { products, lines: order });
for (const { product, count, cents } of await lines.read()) {
  console.log(`${count} × product ${product}: ${(cents / 100).toFixed(2)}`);
}
