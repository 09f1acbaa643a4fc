// One axis of a Gaussian. It is a template: imported `as down`, it has `downSweep`, and expects `downTap`.
// A thread makes RUN outputs from one sweep of taps, each loaded once. The first and the last END taps reach only some
// of the outputs. Those between reach all, and come in groups, so one shader can loop over any number of them.

#import END, GROUP, radius, RUN, Sums, weights from ./kernel
#expect FIXED_RADIUS, imageTap

fn imageSweep(start: vec2i) -> Sums {
  var sums = Sums();
  @unroll for (var tap = 0; tap < END; tap++) {
    let color = imageTap(start, tap);
    @unroll for (var i = 0; i < END; i++) {
      if (i <= tap) {
        sums[i] = fma(vec4f(weights[0][(tap - i) / 4][(tap - i) % 4]), color, sums[i]);
      }
    }
  }
  if (FIXED_RADIUS > 3) {
    @unroll for (var group = 0; group < FIXED_RADIUS / 3 - 1; group++) {
      imageGroup(&sums, start, group);
    }
  } else {
    for (var group = 0; group < radius() / 3 - 1; group++) {
      imageGroup(&sums, start, group);
    }
  }
  @unroll for (var tap = 0; tap < END; tap++) {
    let color = imageTap(start, 2 * radius() + 1 + tap);
    @unroll for (var i = 0; i < END; i++) {
      if (i >= tap) {
        sums[i + 1] = fma(vec4f(weights[0][(i - tap) / 4][(i - tap) % 4]), color, sums[i + 1]);
      }
    }
  }
  return sums;
}

fn imageGroup(sums: ptr<function, Sums>, start: vec2i, group: i32) {
  let row = weights[group];
  @unroll for (var tap = 0; tap < GROUP; tap++) {
    let color = imageTap(start, END + GROUP * group + tap);
    @unroll for (var i = 0; i < RUN; i++) {
      (*sums)[i] = fma(vec4f(row[(END + tap - i) / 4][(END + tap - i) % 4]), color, (*sums)[i]);
    }
  }
}
