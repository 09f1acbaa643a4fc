import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { engineFor } from '../support/engines.js';

const TINT = `var<uniform> tint: vec3f = vec3f(1);
@range(0, 1) var<uniform> lift: f32 = 0;
var<uniform> swap: bool = false;
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(select(color.rgb, color.bgr, swap) * tint + lift, color.a);
}`;

function applyShader(wgsl, ...args) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'in.ppm'), Buffer.concat([Buffer.from('P6 1 1 255\n'), Buffer.of(200, 100, 40)]));
  writeFileSync(join(cwd, 'a,b.wgsl'), wgsl);
  return { ...runKiln(['apply', 'in.ppm', ...args, '-o', 'out.png'], { cwd }), output: join(cwd, 'out.png') };
}

test('--shader takes parameters, and runs at its place among the steps', async () => {
  const steps = [
    '--shader',
    'a,b.wgsl,tint=1,0.5,0,swap=true',
    '--invert',
    '--shader',
    'a,b.wgsl,tint=0.2 0.2 0.2,lift=0.2',
  ];
  const { status, stderr, output } = applyShader(TINT, ...steps, '--backend', 'gpu');
  expect(status, stderr).toBe(0);
  const { data } = await (await (await engineFor('cpu')).open(output)).pixels();
  expect([...data]).toEqual([215 / 5 + 51, 205 / 5 + 51, 255 / 5 + 51, 255]);
});

test.each([
  [TINT.replace('+ lift', '+ left'), 'a,b.wgsl', 'gpu', 1, "a,b.wgsl:5:60: unresolved value 'left'"],
  [TINT, 'a,b.wgsl', 'cpu', 1, '--backend gpu'],
  [TINT, 'a,b.wgsl,lift=2', 'cpu', 2, 'a,b.wgsl: lift must be a number from 0 to 1, got 2'],
  [TINT, 'none.wgsl', 'cpu', 1, 'none.wgsl'],
])('--shader says what is wrong, and writes nothing (%#)', (wgsl, flag, backend, code, message) => {
  const { status, stderr, output } = applyShader(wgsl, '--shader', flag, '--backend', backend);
  expect(stderr).toContain(message);
  expect([status, existsSync(output)]).toEqual([code, false]);
});
