// Preloaded into a process. Each message from its parent gets the longest stalls of its event loop since the last one.
import { openSync, readSync } from 'node:fs';
import { Session } from 'node:inspector';
import { isMainThread } from 'node:worker_threads';

const PERIOD_MS = 1;
const SAMPLE_MICROSECONDS = 500;
const PACKAGE = new URL('../dist/', import.meta.url).href;

/** The longest time between two ticks that a sampling profiler finds this thread inside strictcl, or blocked there. */
function longestInside({ nodes, samples, timeDeltas, startTime }, ticks) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const inside = new Set();
  const mark = ({ id, callFrame, children = [] }, isBelow) => {
    if (isBelow || callFrame.url.startsWith(PACKAGE)) inside.add(id);
    for (const child of children) mark(byId.get(child), inside.has(id));
  };
  mark(nodes[0], false);
  let [time, tick, spent, longest, isInside] = [startTime / 1000, 0, 0, 0, false];
  for (const [at, id] of samples.entries()) {
    time += timeDeltas[at] / 1000;
    for (; ticks[tick] <= time; tick++) spent = 0;
    // The collector's samples have no stack, so they count for whatever they interrupted.
    if (byId.get(id).callFrame.functionName !== '(garbage collector)') isInside = inside.has(id);
    if (isInside) spent += timeDeltas[at] / 1000;
    longest = Math.max(longest, spent);
  }
  return longest;
}

function profile() {
  const session = new Session();
  let ticks = [];
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.setSamplingInterval', { interval: SAMPLE_MICROSECONDS });
  setInterval(() => ticks.push(Number(process.hrtime.bigint()) / 1e6), PERIOD_MS);
  process.on('message', () => {
    session.post('Profiler.stop', (error, result) => {
      const inside = error ? 0 : longestInside(result.profile, ticks);
      ticks = [];
      session.post('Profiler.start', () => process.send({ inside }));
    });
  });
}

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

if (isMainThread && process.send) (import.meta.url.endsWith('?profile') ? profile : watch)();
