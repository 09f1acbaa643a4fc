// Keeps a window, whose place is read from the focus.

#import main from kernel-kit/image/each-pixel
#import focusPixel from kernel-kit/image/input as focus
#import sourcePixel from kernel-kit/image/input as source

// How much wider and higher the source is than the window.
var<uniform> spare: vec2f;

fn pixelAt(position: vec2i) -> vec4f {
  return sourcePixel(position + vec2i(spare * focusPixel(vec2i()).x + 0.5));
}
