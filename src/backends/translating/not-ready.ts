/** Work that goes on elsewhere, and keeps the process alive until it ends. */
export interface Background {
  /** Never rejects. */
  readonly done: Promise<void>;
  /** Whether it has ended. Polling alone must lead to that. */
  poll(): boolean;
}

/**
 * Is thrown where a command may be deferred and needs compiling, before the command has had any effect. Once the work
 * that `start` gives has ended, trying the command again gets further.
 */
export class NotReady {
  constructor(readonly start: () => Background) {}
}
