// The part of a canvas that shows the image.

var<uniform> coveredOrigin: vec2u;
var<uniform> coveredSize: vec2u;
