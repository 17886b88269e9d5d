/** Hooks for the end of a thread, which work in workers and under test runners too. */
import { setInterval } from 'node:timers';
import { runInThisContext } from 'node:vm';

/** How long `process.exit()` waits for commands in flight. A kernel that never ends must not hold it. */
export const EXIT_GRACE_MS = 1000;
/** Most work ends within this time. Waiting in the event loop would make Node call the 'beforeExit' listeners again. */
const BLOCKING_WAIT_MS = 50;
const POLL_MS = 5;

/** jest loads the package afresh for each test file, with a copy of `process` that never emits an event. */
const realProcess = (): NodeJS.Process => runInThisContext('process');

/** All loads of the package share one listener on `process` for each event, which calls these. */
interface Relay<Value> {
  readonly listeners: Set<(value: Value) => void>;
  readonly relay: (value: Value) => void;
}

function relayOf<Value>(event: string): Relay<Value> {
  const key = Symbol.for(`strictcl.${event}Relay`);
  const real = realProcess() as NodeJS.Process & Record<symbol, Relay<Value> | undefined>;
  if (!real[key]) {
    const listeners = new Set<(value: Value) => void>();
    const relay = (value: Value): void => {
      for (const each of listeners) each(value);
    };
    Object.defineProperty(real, key, { value: { listeners, relay } });
    real.on(event, relay);
  }
  return real[key]!;
}

/** Calls `listener` as this thread ends in whatever way, once however often it is added. */
export function onThreadExit(listener: (code: number) => void): void {
  relayOf<number>('exit').listeners.add(listener);
}

/** Calls `listener` with an error that is about to end this thread. */
export function onUncaughtError(listener: (error: unknown) => void): void {
  const real = realProcess();
  relayOf('uncaughtExceptionMonitor').listeners.add((error) => {
    if (real.listenerCount('uncaughtException') === 0 && !real.hasUncaughtExceptionCaptureCallback())
      listener(error);
  });
}

/** Keeps an uncaught error from ending this thread, which must be one of our own. */
export function catchUncaughtErrors(handler: (error: unknown) => void): void {
  realProcess().on('uncaughtException', handler);
}

/** For an exit listener. Runs those that come after it, and then `end`, which must not return, with the final status. */
export function endProcessAfterListeners(end: (code: number) => void): void {
  const real = realProcess();
  onThreadExit((code) => {
    const all = real.rawListeners('exit');
    try {
      for (const later of all.slice(all.indexOf(relayOf<number>('exit').relay) + 1)) later.call(real, code);
    } finally {
      end(Number(real.exitCode ?? code));
    }
  });
}

/** Blocks until `condition` holds or the time is up, and returns whether it holds. */
export function pollUntil(condition: () => boolean, milliseconds: number): boolean {
  const deadline = performance.now() + milliseconds;
  const pause = new Int32Array(new SharedArrayBuffer(4));
  while (!condition()) {
    if (performance.now() > deadline) return false;
    Atomics.wait(pause, 0, 0, 1);
  }
  return true;
}

/** Flushes the commands so far, and returns a test of whether they have all ended. */
type FlushAll = () => () => boolean;

const backEnds = new Set<FlushAll>();

/** Makes a thread with nothing left to do wait for its commands. Its event loop runs meanwhile, for signal handlers. */
export function finishAtNaturalEnd(flushAll: FlushAll): void {
  backEnds.add(flushAll);
  relayOf('beforeExit').listeners.add(finishAfterOtherListeners);
}

function finishAfterOtherListeners(): void {
  realProcess().nextTick(() => {
    const tests = [...backEnds].map((flushAll) => flushAll());
    const allHaveEnded = () => tests.every((hasEnded) => hasEnded());
    if (pollUntil(allHaveEnded, BLOCKING_WAIT_MS)) return;
    const timer = setInterval(() => {
      if (allHaveEnded()) timer.close();
    }, POLL_MS);
  });
}
