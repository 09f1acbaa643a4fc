// Keeps the components that have a seed.

#import main from ./keep-runs
#import rootOf, SEEDED from ./union-find

fn isKept(node: i32) -> bool {
  return rootOf(node) == SEEDED;
}
