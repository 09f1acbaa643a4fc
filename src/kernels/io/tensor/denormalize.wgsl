// Takes a tensor's values, which lie in the channels in the tensor's own order, back to a colour.

#import Normalization from abi

var<uniform> tensor: Normalization;

fn apply(color: vec4f, position: vec2i) -> vec4f {
  let values = color * tensor.deviation + tensor.mean;
  return select(values, values.bgra, tensor.isBgr != 0);
}
