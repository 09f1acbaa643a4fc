// Whole numbers of 224 bits, as 16-bit digits with the lowest first.

const DIGITS = 14;
// The first factor of a product has at most this many: 80 bits.
const SHORT_DIGITS = 5;
alias Wide = array<u32, DIGITS>;

// low + high × 65,536.
fn wide(low: u32, high: u32) -> Wide {
  let middle = (low >> 16) + (high & 0xffff);
  let top = (middle >> 16) + (high >> 16);
  var digits = Wide();
  digits[0] = low & 0xffff;
  digits[1] = middle & 0xffff;
  digits[2] = top & 0xffff;
  digits[3] = top >> 16;
  return digits;
}

// With the loops written out, digits live in registers, and the compiler drops those that it knows to be 0.
fn times(a: Wide, b: Wide) -> Wide {
  var product = Wide();
  @unroll for (var i = 0; i < SHORT_DIGITS; i++) {
    var sum = 0u;
    @unroll for (var j = 0; j < DIGITS; j++) {
      if (j >= i) {
        sum = (sum >> 16) + product[j] + a[i] * b[j - i];
        product[j] = sum & 0xffff;
      }
    }
  }
  return product;
}

// `a` must not be less than `b`.
fn minus(a: Wide, b: Wide) -> Wide {
  var difference = Wide();
  var digit = 0u;
  @unroll for (var i = 0; i < DIGITS; i++) {
    digit = a[i] - b[i] - (digit >> 31);
    difference[i] = digit & 0xffff;
  }
  return difference;
}

fn isGreater(a: Wide, b: Wide) -> bool {
  var greater = false;
  @unroll for (var i = 0; i < DIGITS; i++) {
    greater = select(a[i] > b[i], greater, a[i] == b[i]);
  }
  return greater;
}
