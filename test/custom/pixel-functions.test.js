import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { foldIndex } from '../../src/core/border.ts';
import { pixelFunction } from '../../src/node/index.ts';
import { link } from '../../src/wgsl/link.ts';
import { textModule } from '../../src/wgsl/module.ts';
import { BACKENDS, describeBackends, engineFor, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { AWKWARD_SIZES, channelOf, FORMATS, flat, grayRow, noise } from '../support/images.js';
import { expected, HEAD } from './support.js';

const RAMP = `// How much of the ramp to mix in.
  @range(0, 1) var<uniform> amount: f32 = 0.25;
  var<uniform> tint: vec3<f32> = vec3f(1, 0.5, -0.25);
  var<uniform> upright: bool = false;
  ${HEAD} {
    let along = vec2f(position) / vec2f(imageSize);
    return vec4f(mix(color.rgb, tint * select(along.x, along.y, upright), amount), 1 - color.a / 2);
  }`;
const ramp = pixelFunction(RAMP, { name: 'ramp' });

function expectedRamp(pixels, { amount = 0.25, tint = [1, 0.5, -0.25], upright = false }) {
  return expected(pixels, (x, y, at) => {
    const along = upright ? y / pixels.height : x / pixels.width;
    return at(x, y).map((value, i) => (i < 3 ? (1 - amount) * value + amount * tint[i] * along : 1 - value / 2));
  });
}

function shift(border, cpu) {
  return pixelFunction(
    `var<uniform> reach: i32 = 3;
    var<uniform> by: vec2i;
    @radius(reach) @border(${border}) ${HEAD} { return neighbor(by.x, by.y); }`,
    { cpu },
  );
}

describeBackends('a pixel function', (kiln) => {
  test.each(FORMATS)('sees colour, position, size and parameters on %s', async (format) => {
    for (const [i, size] of AWKWARD_SIZES.entries()) {
      const pixels = noise(...size, { format, translucent: true });
      const parameters = i % 2 ? { amount: 0.75, tint: [0, 2, 1], upright: true } : {};
      expectPixels(await kiln.fromPixels(pixels).shade(ramp, parameters).pixels(), expectedRamp(pixels, parameters));
    }
  });

  test('fuses with its neighbours and with itself, and compiles nothing for a new value', async () => {
    const pixels = noise(19, 5, { format: 'f32' });
    const chain = (amount) => kiln.fromPixels(pixels).shade(ramp, { amount }).saturate(1).shade(ramp, { amount: 0 });
    await chain(0.1).pixels();
    const result = await chain(0.9).pixels();
    expect(kiln.lastProfile).toMatchObject({ passes: [{ name: 'ramp + saturate + ramp' }], pipelinesCompiled: 0 });
    const wanted = expectedRamp(pixels, { amount: 0.9 });
    expectPixels(result, { ...wanted, data: wanted.data.map((value, i) => (i % 4 < 3 ? value : 0.75)) });
  });

  test.each([
    ['clamp', 'u8'],
    ['mirror', 'u16'],
    ['wrap', 'f32'],
    ['transparent', 'u8'],
  ])('samples through a %s border on %s, and no further than its radius', (border, format) => {
    const effect = shift(border);
    const [side, offset] = [fc.integer({ min: 1, max: 13 }), fc.integer({ min: -9, max: 9 })];
    return checkProperty(fc.tuple(side, side, offset, offset, fc.nat(7)), async ([width, height, dx, dy, reach]) => {
      const pixels = noise(width, height, { format });
      const fold = (index, by, size) => foldIndex(index + Math.max(-reach, Math.min(reach, by)), size, border);
      const wanted = expected(pixels, (x, y, at) => {
        const [column, row] = [fold(x, dx, width), fold(y, dy, height)];
        return column < 0 || row < 0 ? [0, 0, 0, 0] : at(column, row);
      });
      const image = kiln.fromPixels(pixels).shade(effect, { reach, by: [dx, dy] });
      expectPixels(await image.pixels(), wanted);
    });
  });

  test.each(['@radius(2)', 'const SIDE = 5; const R = SIDE / 2; @radius(R)'])(
    'samples no further than %s',
    async (radius) => {
      const effect = pixelFunction(`${radius} ${HEAD} { return neighbor(-5, 1); }`);
      for (const [width, height] of AWKWARD_SIZES) {
        const pixels = noise(width, height);
        const wanted = expected(pixels, (x, y, at) => at(Math.max(0, x - 2), Math.min(height - 1, y + 1)));
        expectPixels(await kiln.fromPixels(pixels).shade(effect).pixels(), wanted);
      }
    },
  );
});

test('a pixel function gives the same picture in tiles on the GPU', () =>
  withEngine({ backend: 'gpu', memoryBudget: 2 ** 16, profile: true }, async (kiln) => {
    const pixels = noise(151, 131);
    const image = kiln.fromPixels(pixels).shade(shift('wrap'), { by: [3, -2] });
    const moved = expected(pixels, (x, y, at) => at((x + 3) % 151, (y + 129) % 131));
    const wanted = expectedRamp({ ...pixels, data: Uint8ClampedArray.from(moved.data, (value) => 255 * value) }, {});
    expectPixels(await image.shade(ramp).pixels(), wanted);
  }));

test('the linker lets go of old variants, since every edit of a pixel function makes one', () => {
  const variant = (edit) => link({ label: 'edited', modules: [textModule(`const EDIT = ${edit};`)] }, '', () => ({}));
  const first = variant(0);
  expect(variant(0)).toBe(first);
  for (let edit = 1; edit < 1000; edit++) variant(edit);
  expect(variant(0)).not.toBe(first);
});

describe('a pixel function on the CPU', async () => {
  const kiln = await engineFor('cpu');
  const image = kiln.fromPixels(flat(3, 2, [1, 2, 3, 255]));

  const shiftTwin = ({ neighbor, parameters }) => neighbor(...parameters.by);

  test.each([undefined, shiftTwin])('gives the same picture in strips as in one piece (%#)', async (twin) => {
    const pixels = noise(1100, 150);
    const { data } = await kiln
      .fromPixels(pixels)
      .shade(shift('wrap', twin), { by: [0, 3] })
      .pixels();
    const cut = 3 * 4 * 1100;
    expect(
      Buffer.concat([pixels.data.slice(cut), pixels.data.slice(0, cut)].map(Buffer.from)).equals(Buffer.from(data)),
    ).toBe(true);
  });

  test.each(FORMATS)('runs a twin, beside compiled code, on %s', async (format) => {
    let calls = 0;
    function cpu({ color, position, imageSize, parameters: { amount, tint, upright } }) {
      const along = position[+upright] / imageSize[+upright];
      calls++;
      return [...tint.map((value, i) => color[i] + (value * along - color[i]) * amount), 1 - color[3] / 2];
    }
    const [pixels, parameters] = [noise(31, 17, { format }), { amount: 0.75, upright: true }];
    const unchanged = kiln.fromPixels(pixels).shade(pixelFunction(`${HEAD} { return color; }`));
    expectPixels(
      await unchanged.shade(pixelFunction(RAMP, { cpu }), parameters).pixels(),
      expectedRamp(pixels, parameters),
    );
    expect(calls).toBe(31 * 17);
  });

  test.each([
    [() => [1, 2, 3], 'got [1,2,3]'],
    [() => undefined, 'got undefined'],
    [({ neighbor }) => neighbor(1, 0), '@radius'],
  ])('names a twin that goes wrong', (cpu, reason) => {
    const effect = pixelFunction(`${HEAD} { return color; }`, { name: 'fx', cpu });
    return expectKilnError(() => image.shade(effect).pixels(), 'cpu-failed', 'twin of fx failed at 0, 0', reason);
  });
});

describeBackends("a pixel function's text", (kiln) => {
  const image = kiln.fromPixels(grayRow([10, 20, 30, 40, 50]));

  test.each(['', '@radius(1)'])("may use any of Kiln's names, and anything in its comments (%s)", async (radius) => {
    const effect = pixelFunction(`\uFEFFdiagnostic(off, derivative_uniformity);\r
/* nested /* var<storage, read> x: array<u32>; */
enable nothing; @workgroup_size(3) } */ // $& \${x} 🔥 @unroll for
var<uniform> source: f32 = 2; var<uniform> größe: u32 = 0x10;
struct Uniforms { source: f32, gridFold: f32 }
const WORKGROUP_X = 1.0; var<private> calls = 0.0; var<private> center: array<f32, 2>;
fn main(source: f32) -> f32 { let uniforms = source; return uniforms; }
fn apply() -> f32 { calls += 1; center[1] += 1; return calls * center[1]; }
fn saturate(x: f32) -> f32 { return x + WORKGROUP_X; }
${radius} fn pixel(result: vec4<f32>, at: vec2<i32>,) -> vec4<f32> {
  let sourceView = Uniforms(source, 3); let kiln_0 = 4.0; let step0_kiln_size = 5.0; let user_source = 6.0;
  let gridFold = sourceView.source + sourceView.gridFold + kiln_0 + step0_kiln_size + user_source + source;
  return vec4f(result.rgb + (gridFold + main(7) + apply() + saturate(f32(größe))) / 255, 1);
}`);
    expect(channelOf(await image.shade(effect).pixels(), 0)).toEqual([57, 67, 77, 87, 97]);
  });

  test.each([
    [`// é🔥\n${HEAD} {\n  /* 🔥 */ return colour;\n}`, "3:19: unresolved value 'colour'"],
    [`@range(0, 1) var<uniform> a: f32 = 1; const b: i32 = 0.5;\n${HEAD} { return color; }`, '1:54: cannot convert'],
    [`${HEAD} {\r\n  return premultiply(color);\r\n}`, "2:10: unresolved call target 'premultiply'"],
    [`fn half(x: f32) -> f32 { return x / 2; }\n@radius(2) ${HEAD} {\nreturn half(color); }`, /3:13: .* 'half'/],
    [`${HEAD} {\n  workgroupBarrier(); return color;\n}`, "2:3: 'workgroupBarrier'"],
    [`${HEAD} {\n  return dpdx(color);\n}`, /2:10: .*built-in.* cannot be used/],
  ])('has its errors shown at their own line and column, also when fused', async (wgsl, place) => {
    const chain = image
      .shade(ramp)
      .saturate(2)
      .shade(pixelFunction(wgsl, { name: 'fx.wgsl' }));
    await expectKilnError(() => chain.saturate(2).pixels(), 'shader-error', /^fx\.wgsl:/, place);
  });
});

describe("a pixel function's declarations", () => {
  test.each([
    ['', '1:1: a pixel function must declare fn pixel('],
    ['\nfn pixel(c: vec4f) -> vec4f { return c; }', '2:1: a pixel function must declare'],
    [`${HEAD} {\n return color;`, '1:50: this { is never closed'],
    [`/* /* */ ${HEAD} { return color; }`, '1:1: this comment is never closed'],
    [`var<uniform> a: f32 = 1\n${HEAD} { return color; }`, '1:24: expected ;'],
    [`${HEAD} { return color; } }`, '1:68: expected a declaration'],
    [`var<uniform> a: mat2x2f;\n${HEAD} { return color; }`, '1:17: the parameter a must be'],
    [`@range(0, 1) var<uniform> a: f32 = 2;\n${HEAD} { return color; }`, 'a number from 0 to 1'],
    [`@range(1) var<uniform> a: f32;\n${HEAD} { return color; }`, '1:1: @range takes'],
    [`var<uniform> a: array<f32>;\n${HEAD} { return color; }`, '1:17: the parameter a must be'],
    [`var<uniform> a: array<f32, n>;\n${HEAD} { return color; }`, "1:28: a list's length must be a constant"],
    [`var<uniform> a: array<f32, 2> = array(1);\n${HEAD} { return color; }`, 'written out as a list of 2'],
    [`var a: sampler;\n${HEAD} { return color; }`, '1:1: a pixel function has no sampler: call sample('],
    [`var a: f32;\n${HEAD} { return color; }`, '1:1: declare a parameter with var<uniform>'],
    [`var a: texture_2d<f32>;\n${HEAD} { return textureGather(0, a); }`, '2:76: the image a can be given only to'],
    [
      `${[...'abcdefg'].map((it) => `var ${it}: texture_2d<f32>;\n`).join('')}${HEAD} { return color; }`,
      '7:1: a pixel function can read at most 6',
    ],
    [`var<storage> a: array<f32>;\n${HEAD} { return color; }`, 'kiln.kernel()'],
    [`${HEAD} {\nreturn neighbor(1, 0); }`, '2:8: to sample neighbours, say how far'],
    [`@radius(-1) ${HEAD} { return color; }`, '@radius takes a whole number from 0 to 1024'],
    [`@radius(1) @border(smear) ${HEAD} { return color; }`, '@border takes one of clamp'],
  ])('is refused at once where Kiln cannot read it: %j', (wgsl, message) =>
    expectKilnError(() => pixelFunction(wgsl), 'shader-error', message),
  );

  test('gives a KilnError or a function however it is cut up', () => {
    const text = `@range(0, 1) var<uniform> a: vec2f = vec2f(1, 0); /* c */ var<private> p = 1; var<uniform> b: array<vec2f, 1> = array(vec2f(1)); var t: texture_2d<f32>; @radius(1) ${HEAD} { return textureLoad(t, position, 0) + sample(t, a) + sample(a); }`;
    const place = fc.nat(text.length);
    const holds = async ([from, to]) => {
      try {
        expect(pixelFunction(text.slice(0, from) + text.slice(to)).name).toBe('pixel function');
      } catch (error) {
        expect(error).toMatchObject({ code: 'shader-error' });
      }
    };
    return checkProperty(fc.tuple(place, place), holds, 2000);
  });
});

describe("a pixel function's parameters", async () => {
  const image = (await engineFor('cpu')).fromPixels(flat(1, 1, [0, 0, 0, 255]));

  test('are described well enough to build controls', () => {
    expect(ramp.parameters).toMatchObject({
      amount: { kind: 'number', min: 0, max: 1, default: 0.25, doc: 'How much of the ramp to mix in.' },
      tint: { kind: 'vec3', default: [1, 0.5, -0.25], doc: '' },
      upright: { kind: 'boolean', default: false, required: false },
    });
  });

  test.each([
    [ramp, { amount: 2 }, 'ramp: amount must be a number from 0 to 1, got 2'],
    [ramp, { amuont: 1 }, 'did you mean amount?'],
    [ramp, { tint: [1, Number.NaN, 0] }, 'tint must be a list of 3'],
    [shift('clamp'), {}, 'by is missing'],
    [shift('clamp'), { by: [0.5, 0] }, 'whole number'],
    [shift('clamp'), { by: [0, 0], reach: -1 }, 'reach must be a whole number from 0 to 1024'],
    [`${HEAD} {}`, {}, 'what pixelFunction() returns'],
  ])('are checked when it is applied (%#)', (effect, values, message) =>
    expectKilnError(() => image.shade(effect, values), 'invalid-parameter', message),
  );
});

test('an opaque picture is saved without alpha, unless its pixel function changed that', async () => {
  const fade = pixelFunction(`var<uniform> alpha: f32; ${HEAD} { return vec4f(color.rgb, alpha); }`);
  const photo = (await engineFor('cpu')).fromPixels(noise(5, 3));
  const channelsAt = async (alpha) =>
    (await sharp(await photo.shade(fade, { alpha }).encode('png')).metadata()).channels;
  expect([await channelsAt(1), await channelsAt(0.5)]).toEqual([3, 4]);
});

test.each([
  ['', 'let α = 1; if (α > 0) { white = 1; }'],
  ['const on = false;', 'var<function> on = true; if (on) { white = 1; }'],
  ['const H = 747796405u * 2891336453u;', 'if (H % 2u == 1u) { white = 1; }'],
  ['const D = false; fn spin() { loop { if (D) { break; } } }', 'if (D) { spin(); } white = 1;'],
])("the backend alone decides a pixel function's branches: %s %s", async (declarations, body) => {
  const effect = pixelFunction(`${declarations} ${HEAD} { var white = 0.0; ${body} return vec4f(white); }`);
  for (const backend of BACKENDS) {
    const { data } = await (await engineFor(backend)).fromPixels(noise(1, 1)).shade(effect).pixels();
    expect([...data]).toEqual([255, 255, 255, 255]);
  }
});
