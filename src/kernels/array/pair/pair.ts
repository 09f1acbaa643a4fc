import { viewAs } from '../../../core/memory.js';
import { type BufferNode, Input, sourceNode, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { type ArrayNodes, capacityOf, type ElementType } from '../../../kernel-kit/array/array.js';
import pairWgsl from './pair.wgsl';

function constantNode(...words: number[]): BufferNode {
  return sourceNode(bufferOf(4 * words.length), Uint32Array.from(words));
}

const NO_MISTAKE = constantNode(0, 0);

/**
 * `partner`, for use element by element with `array`. Where only the device can compare their lengths, it is cut to
 * the shorter, and its `pairing` says whether they differed. Lengths that the host knows must be equal.
 */
export function pairedWith<Type extends ElementType>(partner: ArrayNodes<Type>, array: ArrayNodes): ArrayNodes<Type> {
  if (partner.count === array.count && partner.pairing === array.pairing) return partner;
  const lengths = [array, partner].map((it) => new Input(it.count ?? constantNode(capacityOf(it))));
  const pairings = [array, partner].map((it) => new Input(it.pairing ?? NO_MISTAKE));
  const [count, pairing] = wholeNodes([bufferOf(4), bufferOf(8)], {
    name: 'pair lengths',
    inputs: [...lengths, ...pairings],
    cost: 1,
    gpu(pass) {
      const [[firstLength, secondLength], [firstPairing, secondPairing]] = [lengths, pairings];
      const [shorter, pairing] = pass.outputs;
      const bindings = { firstLength, secondLength, firstPairing, secondPairing, shorter, pairing };
      pass.dispatch({ label: 'pair lengths', modules: [pairWgsl] }, { exactly: [1, 1, 1] }, bindings);
    },
    async cpu(pass) {
      const wordsOf = (input: Input): Uint32Array => viewAs(Uint32Array, pass.input(input));
      const own = lengths.map((input) => wordsOf(input)[0]);
      viewAs(Uint32Array, pass.outputs[0])[0] = Math.min(...own);
      viewAs(Uint32Array, pass.outputs[1]).set(pairings.map(wordsOf).find(([a, b]) => a !== b) ?? own);
    },
  });
  return { ...partner, count: partner.count || array.count ? count : undefined, pairing };
}
