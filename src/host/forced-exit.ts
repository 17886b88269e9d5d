/**
 * Ends the process without stopping its threads. Node stops them before it exits, and a GPU worker cannot be stopped
 * while a kernel runs: Dawn then aborts, or waits for the kernel.
 */
import { writeSync } from 'node:fs';
import { inspect } from 'node:util';
import { optionalKoffi } from './addons';
import { endProcessAfterListeners, onUncaughtError } from './thread-exit';

/** Node prints this after the 'exit' listeners, which is too late. */
let fatal: { readonly error: unknown } | null = null;

onUncaughtError((error) => {
  fatal = { error };
});

/** For an exit listener of the main thread. Returns false where it cannot be done. */
export function forceExit(): boolean {
  const koffi = optionalKoffi();
  if (!koffi) return false;
  const node = koffi.load(null);
  const exit = (process.platform === 'win32' ? koffi.load('ucrtbase.dll') : node).func('void _exit(int)');
  endProcessAfterListeners((code) => {
    try {
      if (fatal) writeSync(2, `${inspect(fatal.error)}\n`);
      // C's exit handlers would have taken the terminal out of raw mode.
      node.func('int uv_tty_reset_mode()')();
    } finally {
      exit(code);
    }
  });
  return true;
}
