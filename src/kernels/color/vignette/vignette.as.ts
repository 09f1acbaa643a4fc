import { Vignette } from '../../../generated/abi.as';
import { columnsFrom, mix } from '../../../kernel-kit/color/channels.as';
import { BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct, clampUnit } from '../../../kernel-kit/math/vectors.as';

export function vignette(x: i32, y: i32, count: i32, span: usize, settings: Vignette): void {
  const down = (<f32>y - settings.centerY) * settings.scaleY;
  for (let i = 0; i < count; i += 4) {
    const fromCenter = f32x4.sub(f32x4.convert_i32x4_s(columnsFrom(x + i)), f32x4.splat(settings.centerX));
    const across = f32x4.mul(fromCenter, f32x4.splat(settings.scaleX));
    const reach = f32x4.sqrt(addProduct(f32x4.splat(down * down), across, across));
    const ramp = clampUnit(f32x4.mul(f32x4.sub(reach, f32x4.splat(settings.radius)), f32x4.splat(settings.steepness)));
    const eased = f32x4.mul(f32x4.mul(ramp, ramp), addProduct(f32x4.splat(3), ramp, f32x4.splat(-2)));
    const share = f32x4.mul(eased, f32x4.splat(settings.strength));
    const at = span + 4 * i;
    v128.store(at, mix(v128.load(at, RED), f32x4.splat(settings.colorX), share), RED);
    v128.store(at, mix(v128.load(at, GREEN), f32x4.splat(settings.colorY), share), GREEN);
    v128.store(at, mix(v128.load(at, BLUE), f32x4.splat(settings.colorZ), share), BLUE);
  }
}
