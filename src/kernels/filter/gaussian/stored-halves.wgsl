// Between the axes, u8 pictures are held as halves. Their precision is relative, so faint colours keep theirs too, and
// the scale lifts the faintest clear of the subnormals.

#expect OPAQUE

alias Stored = vec2u;
const STORED_SCALE = 16384.0;

fn toStored(sum: vec4f) -> Stored {
  let scaled = sum * STORED_SCALE;
  return vec2u(pack2x16float(scaled.rg), pack2x16float(vec2f(scaled.b, select(scaled.a, 0, OPAQUE))));
}

fn fromStored(stored: Stored) -> vec4f {
  return vec4f(unpack2x16float(stored.x), unpack2x16float(stored.y));
}
