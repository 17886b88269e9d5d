/** Waits for events without blocking. One timer serves them all, where blocking waits would use up libuv's pool. */
import { CL } from '../../../spec/constants';
import type { BackendEvent } from '../../backend';

/** Short commands are caught by polling on every turn of the event loop, before falling back to timers. */
const EAGER_MS = 0.5;
const LONGEST_PAUSE_MS = 8;

const waiters = new Set<{ readonly event: BackendEvent; readonly resolve: () => void }>();
let lastActivity = 0;
let timer: NodeJS.Timeout | null = null;
let immediate: NodeJS.Immediate | null = null;

export function whenSettled(event: BackendEvent): Promise<void> {
  return new Promise((resolve) => {
    waiters.add({ event, resolve });
    lastActivity = performance.now();
    if (timer) clearTimeout(timer);
    timer = null;
    immediate ??= setImmediate(poll);
  });
}

function poll(): void {
  timer = immediate = null;
  for (const waiter of waiters) {
    if (waiter.event.status() > CL.COMPLETE) continue;
    waiters.delete(waiter);
    waiter.resolve();
    lastActivity = performance.now();
  }
  if (waiters.size === 0) return;
  const quiet = performance.now() - lastActivity;
  if (quiet < EAGER_MS) immediate = setImmediate(poll);
  else timer = setTimeout(poll, Math.min(quiet / 20, LONGEST_PAUSE_MS));
}
