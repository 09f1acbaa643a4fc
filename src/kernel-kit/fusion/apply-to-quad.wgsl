// Takes four pixels through a run of pointwise steps. run.ts writes `applyRun`.

#import Quad from kernel-kit/image/pixels
#expect applyRun

fn applyToQuad(quad: Quad, position: vec2i) -> Quad {
  return Quad(
    applyRun(quad[0], position),
    applyRun(quad[1], position + vec2i(1, 0)),
    applyRun(quad[2], position + vec2i(2, 0)),
    applyRun(quad[3], position + vec2i(3, 0)),
  );
}
