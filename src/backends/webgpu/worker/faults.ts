/**
 * Watches for Dawn's errors. It raises them within the call that caused them, so no error scope is needed.
 * One that nobody expects ends the device: work may have been dropped, and later results could not be trusted.
 */
export class Faults {
  /** Why the device cannot be used any more. */
  first: string | null = null;
  private expected: string[] | null = null;

  constructor(device: GPUDevice) {
    device.onuncapturederror = (event) => {
      // Dawn would print the error otherwise.
      event.preventDefault();
      const message = withoutBacktrace(event.error.message);
      if (this.expected) this.expected.push(message);
      else this.add(`WebGPU reported an error: ${message}`);
    };
    device.lost.then(({ message }) => this.add(`the WebGPU device was lost: ${withoutBacktrace(message)}`));
  }

  add(reason: string): void {
    this.first ??= reason;
  }

  /** Runs an action that may fail without harm. Returns Dawn's first message if it does. */
  attempt(action: () => void): string | null {
    const messages: string[] = [];
    this.expected = messages;
    try {
      action();
    } finally {
      this.expected = null;
    }
    return messages[0] ?? null;
  }
}

/** Dawn appends places in its own source, which mean nothing to a user. */
function withoutBacktrace(message: string): string {
  return message.replace(/^(Backtrace:| +at \S+ \(.*:\d+\))$/gm, '').trim();
}
