// Preloaded into a process. Each message from its parent gets the longest stalls of its event loop since the last one.
import { openSync, readSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const PERIOD_MS = 1;

function watch() {
  const [file, text] = [openSync('/proc/thread-self/schedstat'), Buffer.alloc(80)];
  /** How long this thread has been ready to run while others had the cores. */
  const waitedForCore = () =>
    text.toString('latin1', 0, readSync(file, text, 0, text.length, 0)).split(' ')[1] / 1e6;
  let last = { time: performance.now(), waited: waitedForCore() };
  let longest = { whole: 0, own: 0 };
  setInterval(() => {
    const now = { time: performance.now(), waited: waitedForCore() };
    const whole = now.time - last.time - PERIOD_MS;
    longest = {
      whole: Math.max(longest.whole, whole),
      own: Math.max(longest.own, whole - (now.waited - last.waited)),
    };
    last = now;
  }, PERIOD_MS);
  process.on('message', () => {
    process.send(longest);
    longest = { whole: 0, own: 0 };
    last = { time: performance.now(), waited: waitedForCore() };
  });
}

if (isMainThread && process.send) watch();
