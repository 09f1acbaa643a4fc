// Buffers hold elements as bits. A key is a u32 that orders as its element does: −0 before +0, and every NaN last.

#import ELEMENT_F32, ELEMENT_I32 from abi
#expect ELEMENT

const SIGN_BIT = 0x80000000u;
const INFINITY_BITS = 0x7f800000u;
const LAST_KEY = 0xffffffffu;

fn isNan(element: u32) -> bool {
  return ELEMENT == ELEMENT_F32 && (element & ~SIGN_BIT) > INFINITY_BITS;
}

fn keyOf(element: u32) -> u32 {
  if (ELEMENT == ELEMENT_F32) {
    return select(select(~element, element | SIGN_BIT, element < SIGN_BIT), LAST_KEY, isNan(element));
  }
  return select(element, element ^ SIGN_BIT, ELEMENT == ELEMENT_I32);
}

fn elementOf(key: u32) -> u32 {
  if (ELEMENT == ELEMENT_F32) {
    return select(key ^ SIGN_BIT, ~key, key < SIGN_BIT);
  }
  return keyOf(key);
}
