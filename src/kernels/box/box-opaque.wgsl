// box.wgsl for opaque u8 pictures, in whole numbers. Between the axes a pixel is still one word, with 10 bits a channel.
// A thread slides four columns, so that its loads are 16 bytes wide, and writes ROWS means of each side by side.

var<uniform> window: Window;

struct Window {
  radius: i32,
  // How many quads of a result row one thread makes.
  quads: u32,
}

// Each vector is one channel of the four columns.
struct Sums {
  red: vec4u,
  green: vec4u,
  blue: vec4u,
}

fn wordsAt(quad: u32, y: i32) -> vec4u {
  return source[u32(sourceRow(y)) * sourceView.pitch + quad];
}

fn channel(words: vec4u, index: u32) -> vec4u {
  return (words >> vec4u(index * SOURCE_BITS)) & vec4u((1 << SOURCE_BITS) - 1);
}

fn exchange(sums: Sums, entering: vec4u, leaving: vec4u) -> Sums {
  return Sums(
    sums.red + channel(entering, 0) - channel(leaving, 0),
    sums.green + channel(entering, 1) - channel(leaving, 1),
    sums.blue + channel(entering, 2) - channel(leaving, 2),
  );
}

// Adding 2^23 rounds a float to a whole number in its low bits, with no slow conversion.
fn mean(sum: vec4u, share: f32) -> vec4u {
  return bitcast<vec4u>(vec4f(sum) * share + 0x1p23) & vec4u(1023);
}

fn meansOf(sums: Sums) -> vec4u {
  let share = f32(1 << RESULT_BITS) / f32((2 * window.radius + 1) << SOURCE_BITS);
  let alpha = select(0u, 0xff000000, RESULT_BITS == 8);
  return mean(sums.red, share) + mean(sums.green, share) * (1 << RESULT_BITS) +
    mean(sums.blue, share) * (1 << (2 * RESULT_BITS)) + alpha;
}

@compute @workgroup_size(WORKGROUP_X, WORKGROUP_Y)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = threadAt(id).x;
  let first = vec2u(threadAt(id).y * window.quads, 4 * quad);
  if (!resultHas(first)) {
    return;
  }
  // The sums start as those of the window one row up. Loads go in batches, so that many are in flight at once.
  var y = resultPosition(first).x;
  var sums = Sums();
  for (var row = y - window.radius - 1; row < y + window.radius; row += ROWS) {
    @unroll for (var i = 0; i < ROWS; i++) {
      sums = exchange(sums, select(vec4u(), wordsAt(quad, row + i), row + i < y + window.radius), vec4u());
    }
  }

  for (var x = first.x; x < min(first.x + window.quads, resultView.pitch); x += ROW_QUADS) {
    var means = array<vec4u, ROWS>();
    @unroll for (var i = 0; i < ROWS; i++) {
      sums = exchange(sums, wordsAt(quad, y + i + window.radius), wordsAt(quad, y + i - window.radius - 1));
      means[i] = meansOf(sums);
    }
    @unroll for (var column = 0; column < 4; column++) {
      @unroll for (var i = 0; i < ROW_QUADS; i++) {
        let place = vec2u(x + u32(i), first.y + u32(column));
        if (resultHas(place)) {
          result[place.y * resultView.pitch + place.x] =
            vec4u(means[4 * i][column], means[4 * i + 1][column], means[4 * i + 2][column], means[4 * i + 3][column]);
        }
      }
    }
    y += ROWS;
  }
}
