import { CL } from '../../../spec/constants';
import type { BackendEvent } from '../../backend';

/** Short commands are caught by polling on every turn of the event loop, before falling back to timers. */
const EAGER_MS = 0.5;
const LONGEST_PAUSE_MS = 8;

/** Waits for events without blocking. One timer serves them all, where blocking waits would use up libuv's pool. */
export class EventPoller {
  private readonly waiters = new Set<{ readonly event: BackendEvent; readonly resolve: () => void }>();
  private lastActivity = 0;
  private timer: ReturnType<typeof setTimeout> | null = null;
  private immediate: ReturnType<typeof setImmediate> | null = null;

  whenSettled(event: BackendEvent): Promise<void> {
    return new Promise((resolve) => {
      this.waiters.add({ event, resolve });
      this.lastActivity = performance.now();
      if (this.timer) clearTimeout(this.timer);
      this.timer = null;
      this.immediate ??= setImmediate(this.poll);
    });
  }

  private readonly poll = (): void => {
    this.timer = this.immediate = null;
    for (const waiter of this.waiters) {
      if (waiter.event.status() > CL.COMPLETE) continue;
      this.waiters.delete(waiter);
      waiter.resolve();
      this.lastActivity = performance.now();
    }
    if (this.waiters.size === 0) return;
    const idleMs = performance.now() - this.lastActivity;
    if (idleMs < EAGER_MS) this.immediate = setImmediate(this.poll);
    else this.timer = setTimeout(this.poll, Math.min(idleMs / 20, LONGEST_PAUSE_MS));
  };
}
