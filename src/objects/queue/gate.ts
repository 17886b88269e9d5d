/** Something that commands cannot be submitted before: an unset user event, or a command that is itself held back. */
export class Gate {
  private waiters: (() => void)[] | null = [];

  get closed(): boolean {
    return this.waiters !== null;
  }

  /** Only while it is closed. */
  whenOpen(waiter: () => void): void {
    this.waiters!.push(waiter);
  }

  /** Waiters open further gates. Those join one list, so a long chain needs no deep stack. */
  open(): void {
    for (const waiter of this.waiters!) ready.push(waiter);
    this.waiters = null;
    if (draining) return;
    draining = true;
    try {
      for (const waiter of ready) waiter();
    } finally {
      ready.length = 0;
      draining = false;
    }
  }

  opened(): Promise<void> {
    return new Promise((resolve) => (this.closed ? this.whenOpen(resolve) : resolve()));
  }
}

const ready: (() => void)[] = [];
let draining = false;
