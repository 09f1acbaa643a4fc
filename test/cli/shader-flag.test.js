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

const WEIGHED = `var other: texture_2d<f32>;
var<uniform> gains: array<f32, 2> = array(1, 1);
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(gains[0] * color.rgb + gains[1] * textureLoad(other, position, 0).bgr, 1);
}`;

function applyShader(wgsl, ...args) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'in.ppm'), Buffer.concat([Buffer.from('P6 1 1 255\n'), Buffer.of(200, 100, 40)]));
  writeFileSync(join(cwd, 'a,b.wgsl'), wgsl);
  return { ...runKiln(['apply', 'in.ppm', ...args, '-o', 'out.png'], { cwd }), output: join(cwd, 'out.png') };
}

test.each(['cpu', 'gpu'])('--shader takes parameters, and runs at its place among the steps (%s)', async (backend) => {
  const steps = [
    '--shader',
    'a,b.wgsl,tint=1,0.5,0,swap=true',
    '--invert',
    '--shader',
    'a,b.wgsl,tint=0.2 0.2 0.2,lift=0.2',
  ];
  const { status, stderr, output } = applyShader(TINT, ...steps, '--backend', backend);
  expect(status, stderr).toBe(0);
  const { data } = await (await (await engineFor('cpu')).open(output)).pixels();
  expect([...data]).toEqual([215 / 5 + 51, 205 / 5 + 51, 255 / 5 + 51, 255]);
});

test('--shader takes an image by its path, and a batch is redone when that file changes', async () => {
  const flag = ['--shader', 'a,b.wgsl,other=1,5 b.ppm,gains=0.5,0.25'];
  const cwd = join(applyShader(WEIGHED).output, '..');
  for (const blue of [80, 160]) {
    writeFileSync(join(cwd, '1,5 b.ppm'), Buffer.concat([Buffer.from('P6 1 1 255\n'), Buffer.of(0, 40, blue)]));
    const { status, stderr } = runKiln(['apply', 'in.ppm', ...flag, '-o', 'all/{name}.png', '--resume'], { cwd });
    expect(status, stderr).toBe(0);
    const { data } = await (await (await engineFor('cpu')).open(join(cwd, 'all/in.png'))).pixels();
    expect([...data]).toEqual([100 + blue / 4, 60, 20, 255]);
  }
});

test.each([
  [TINT.replace('+ lift', '+ left'), 'a,b.wgsl', 'gpu', 1, "a,b.wgsl:5:60: unresolved value 'left'"],
  [TINT.replace('+ lift', '+ left'), 'a,b.wgsl', 'cpu', 1, "a,b.wgsl:5:60: unresolved value 'left'"],
  [TINT.replace('+ lift', '+ left'), 'a,b.wgsl', 'cpu', 1, `+ left, color.a);\n  ${' '.repeat(59)}^\n`],
  [WEIGHED, 'a,b.wgsl', 'cpu', 2, 'a,b.wgsl: other is missing'],
  [WEIGHED, 'a,b.wgsl,other=none.png', 'cpu', 1, 'none.png'],
  [WEIGHED, 'a,b.wgsl,other=in.ppm,gains=1', 'cpu', 2, 'gains must be a list of 2'],
  [TINT, 'a,b.wgsl,lift=2', 'cpu', 2, 'a,b.wgsl: lift must be a number from 0 to 1, got 2'],
  [TINT, 'none.wgsl', 'cpu', 1, 'none.wgsl'],
])('--shader says what is wrong, and writes nothing (%#)', (wgsl, flag, backend, code, message) => {
  const { status, stderr, output } = applyShader(wgsl, '--shader', flag, '--backend', backend);
  expect(stderr).toContain(message);
  expect([status, existsSync(output)]).toEqual([code, false]);
});
