// Between the axes, deep pictures are held as floats.

alias Stored = vec4f;
const STORED_SCALE = 1.0;

fn toStored(sum: vec4f) -> Stored {
  return sum;
}

fn fromStored(stored: Stored) -> vec4f {
  return stored;
}
