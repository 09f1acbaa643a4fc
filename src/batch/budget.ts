import { KilnError } from '../core/errors.js';

/** What becomes of work that asks for more than the whole budget. */
export type Excess = 'runs-alone' | 'refused';

/** Shares out bytes, first come, first served. */
export class Budget {
  readonly #total: number;
  readonly #excess: Excess;
  readonly #line: { share: number; start(): void }[] = [];
  #taken = 0;

  constructor(total: number, excess: Excess = 'runs-alone') {
    this.#total = total;
    this.#excess = excess;
  }

  async spend<T>(amount: number, work: () => Promise<T>): Promise<T> {
    if (amount > this.#total && this.#excess === 'refused') throw new KilnError('out-of-memory', 'over the budget');
    const share = Math.ceil(Math.min(amount, this.#total));
    await new Promise<void>((start) => {
      this.#line.push({ share, start });
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#taken -= share;
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#line.length > 0 && (this.#taken === 0 || this.#taken + this.#line[0].share <= this.#total)) {
      const [{ share, start }] = this.#line.splice(0, 1);
      this.#taken += share;
      start();
    }
  }
}
