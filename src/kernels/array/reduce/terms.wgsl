// Reads an array as terms to combine. A workgroup takes one tile, and each of its threads VECTORS vectors of four.

#import ELEMENT_F32, MEASURE_COUNT, MEASURE_MAX, MEASURE_MIN, MEASURE_SUM from abi
#import ELEMENT, elementOf, INFINITY_BITS, isNan, keyOf, LAST_KEY, SIGN_BIT from kernel-kit/array/elements
#import WORKGROUP_X from kernel-kit/workgroup/grid
#import itemOf, TeamMember, Term from kernel-kit/workgroup/teams
#expect MEASURE, VECTORS

const TILE_VECTORS = WORKGROUP_X * VECTORS;
const TILE_LENGTH = 4 * TILE_VECTORS;

var<storage, read> source: array<vec4u>;
var<storage, read> elementCount: u32;

// Both extremes are the largest of some u32, so that zero is neutral for every measure. NaN beats all.
fn termOf(element: u32) -> Term {
  switch (MEASURE) {
    case MEASURE_SUM: {
      return bitcast<Term>(element);
    }
    case MEASURE_MIN: {
      return Term(select(~keyOf(element), LAST_KEY, isNan(element)));
    }
    case MEASURE_MAX: {
      return Term(keyOf(element));
    }
    default: {
      return Term(select(element, element & ~SIGN_BIT, ELEMENT == ELEMENT_F32) != 0);
    }
  }
}

fn elementOfTerm(term: Term) -> u32 {
  if (MEASURE == MEASURE_SUM || MEASURE == MEASURE_COUNT) {
    return bitcast<u32>(term);
  }
  // The extreme of no floats is an infinity. Zero itself would come back as NaN.
  let largest = max(u32(term), select(0u, ~(SIGN_BIT | INFINITY_BITS), ELEMENT == ELEMENT_F32));
  return elementOf(select(largest, ~largest, MEASURE == MEASURE_MIN));
}

// With no branch round the load, a thread has all of its loads in flight at once.
fn termsAt(vector: u32) -> vec4<Term> {
  let elements = source[min(vector, arrayLength(&source) - 1)];
  let terms = vec4(termOf(elements.x), termOf(elements.y), termOf(elements.z), termOf(elements.w));
  return select(vec4<Term>(), terms, 4 * vector + vec4u(0, 1, 2, 3) < vec4u(elementCount));
}

fn vectorOf(member: TeamMember, tile: u32, step: i32) -> u32 {
  return tile * TILE_VECTORS + itemOf(member, step, VECTORS);
}
