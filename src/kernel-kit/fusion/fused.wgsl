// A fused run of pointwise steps over a whole image or tile.

#import main from kernel-kit/image/each-quad
#import sourceQuad, sourceView from kernel-kit/image/input as source
#import resultPosition from kernel-kit/image/output as result
#import Quad from kernel-kit/image/pixels
#import applyToQuad from ./apply-to-quad

fn quadAt(place: vec2u) -> Quad {
  return applyToQuad(sourceQuad(place.y * sourceView.pitch + place.x), resultPosition(place));
}
