import { Normalization } from '../../../generated/abi.as';
import { ALPHA, BLUE, GREEN, RED } from '../../../kernel-kit/image/span.as';
import { addProduct } from '../../../kernel-kit/math/vectors.as';

export function denormalize(_x: i32, _y: i32, count: i32, span: usize, tensor: Normalization): void {
  for (let at = span; at < span + count * 4; at += 16) {
    const first = restored(v128.load(at, RED), tensor.deviationX, tensor.meanX);
    const third = restored(v128.load(at, BLUE), tensor.deviationZ, tensor.meanZ);
    v128.store(at, tensor.isBgr ? third : first, RED);
    v128.store(at, restored(v128.load(at, GREEN), tensor.deviationY, tensor.meanY), GREEN);
    v128.store(at, tensor.isBgr ? first : third, BLUE);
    v128.store(at, restored(v128.load(at, ALPHA), tensor.deviationW, tensor.meanW), ALPHA);
  }
}

function restored(values: v128, deviation: f32, mean: f32): v128 {
  return addProduct(f32x4.splat(mean), values, f32x4.splat(deviation));
}
