// Runs the workload, and ends in the given way after the given number of API calls. Usage: ENDING CALLS
import { writeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import cl from 'strictcl';
import { openWorkload } from './workload.mjs';

const [ending, calls] = process.argv.slice(2);
let isWorking = true;
const askForSignal = () => writeSync(1, 'now');

const endings = {
  return: () => {
    isWorking = false;
  },
  exit: () => process.exit(3),
  throw: () =>
    process.nextTick(() => {
      throw new Error('thrown on purpose');
    }),
  terminate: () => parentPort.postMessage('now'),
  SIGINT: askForSignal,
  SIGTERM: askForSignal,
  handledSIGINT: askForSignal,
};

function afterCalls(count, action) {
  let left = count;
  for (const [name, original] of Object.entries(cl).filter(([, value]) => typeof value === 'function')) {
    cl[name] = (...args) => {
      try {
        return original(...args);
      } finally {
        if (--left === 0) action();
      }
    };
  }
}

if (ending === 'handledSIGINT') process.on('SIGINT', () => process.exit(4));
if (ending === 'terminate' && isMainThread) {
  const worker = new Worker(new URL(import.meta.url), { argv: [ending, calls] });
  worker.on('message', () => worker.terminate());
} else {
  afterCalls(Number(calls), endings[ending]);
  const runRound = openWorkload({ rareEvery: 2 });
  while (isWorking) {
    await runRound();
    await nextTurn();
  }
}
