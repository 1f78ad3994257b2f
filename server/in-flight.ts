/** Counts work in flight, so that a server can finish it before it stops. */
export class InFlight {
  #count = 0;
  #idle: PromiseWithResolvers<void> | undefined;

  add(): void {
    this.#count++;
  }

  remove(): void {
    if (--this.#count > 0) return;
    this.#idle?.resolve();
    this.#idle = undefined;
  }

  async idle(): Promise<void> {
    if (this.#count > 0) await (this.#idle ??= Promise.withResolvers()).promise;
  }
}
