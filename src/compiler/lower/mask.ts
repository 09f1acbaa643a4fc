import type { Scalar } from '../scalar.js';
import type { FunctionFrame } from './frame.js';
import { Registers, TRUE } from './storage.js';

/** A set of lanes that changes as the function runs. */
export class Mask {
  readonly #register: Registers;

  constructor({ builder }: FunctionFrame, lanes: Scalar) {
    this.#register = new Registers(builder);
    this.lanes = lanes;
  }

  get lanes(): Scalar {
    return this.#register.load('bool', 0);
  }

  set lanes(lanes: Scalar) {
    this.#register.store(lanes, TRUE, 0);
  }

  add(lanes: Scalar): void {
    this.lanes = this.lanes.or(lanes);
  }
}
