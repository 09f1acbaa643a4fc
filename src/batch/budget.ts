/** Shares out an amount, first come, first served. Work that asks for more than all of it runs alone. */
export class Budget {
  readonly #total: number;
  readonly #line: { share: number; start(): void }[] = [];
  #taken = 0;

  constructor(total: number) {
    this.#total = total;
  }

  async spend<T>(amount: number, work: () => Promise<T>): Promise<T> {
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
