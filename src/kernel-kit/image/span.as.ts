// A span holds up to 1,024 pixels as four planes of floats, so one vector is one channel of four pixels. Pointwise
// steps work in this form. These are the planes' offsets.

export const RED = 0;
export const GREEN = 4096;
export const BLUE = 8192;
export const ALPHA = 12288;
