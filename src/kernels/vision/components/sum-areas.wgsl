// Counts each component's pixels. Where `edgeMark` is not 0, it is set in the area of each that touches the image's edge.

#import ENTRIES, main, Run from ./tally-runs

var<storage, read_write> areas: array<atomic<u32>>;
var<uniform> imageSize: vec2u;
var<uniform> edgeMark: u32;
var<workgroup> entryAreas: array<atomic<u32>, ENTRIES>;

fn isMarked(run: Run) -> bool {
  return edgeMark != 0 && (any(run.start == vec2u()) || any(run.start + vec2u(run.length, 1) == imageSize));
}

fn addToEntry(entry: u32, run: Run, corner: vec2u) {
  atomicAdd(&entryAreas[entry], run.length);
  if (isMarked(run)) {
    atomicOr(&entryAreas[entry], edgeMark);
  }
}

fn addArea(component: u32, area: u32) {
  atomicAdd(&areas[component], area & ~edgeMark);
  if ((area & edgeMark) != 0) {
    atomicOr(&areas[component], edgeMark);
  }
}

fn addToComponent(component: u32, run: Run) {
  addArea(component, run.length | select(0, edgeMark, isMarked(run)));
}

fn flushEntry(entry: u32, component: u32, corner: vec2u) {
  addArea(component, atomicLoad(&entryAreas[entry]));
}
