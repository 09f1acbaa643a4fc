// Whole numbers of 224 bits, as 16-bit digits with the lowest first.

const DIGITS = 14;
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

fn times(a: Wide, b: Wide) -> Wide {
  var product = Wide();
  for (var i = 0; i < DIGITS; i++) {
    if (a[i] == 0) {
      continue;
    }
    var carry = 0u;
    for (var j = i; j < DIGITS; j++) {
      let sum = product[j] + a[i] * b[j - i] + carry;
      product[j] = sum & 0xffff;
      carry = sum >> 16;
    }
  }
  return product;
}

// `a` must not be less than `b`.
fn minus(a: Wide, b: Wide) -> Wide {
  var difference = Wide();
  var borrow = 0u;
  for (var i = 0; i < DIGITS; i++) {
    let digit = a[i] - b[i] - borrow;
    difference[i] = digit & 0xffff;
    borrow = digit >> 31;
  }
  return difference;
}

fn isGreater(a: Wide, b: Wide) -> bool {
  var top = DIGITS - 1;
  while (top > 0 && a[top] == b[top]) {
    top--;
  }
  return a[top] > b[top];
}
