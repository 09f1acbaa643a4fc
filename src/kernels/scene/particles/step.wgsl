// Reads one buffer and writes the other. Particles do not meet, so the steps between stay in registers.

#import threadAt, WORKGROUP_X from kernel-kit/workgroup/grid
#expect particleAt, particleCount, storeParticle

struct Motion {
  low: vec2f,
  high: vec2f,
  dt: f32,
  steps: u32,
}

var<uniform> motion: Motion;

@compute @workgroup_size(WORKGROUP_X)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = threadAt(id).x;
  if (i >= particleCount) {
    return;
  }
  let particle = particleAt(i);
  var position = particle.xy;
  var velocity = particle.zw;
  for (var done = 0u; done < motion.steps; done++) {
    position = fma(velocity, vec2f(motion.dt), position);
    let isOutside = (position < motion.low) | (position > motion.high);
    velocity = select(velocity, -velocity, isOutside);
    position = select(position, clamp(position, motion.low, motion.high), isOutside);
  }
  storeParticle(i, position, velocity);
}
