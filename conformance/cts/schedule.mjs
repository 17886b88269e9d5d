// Puts subtests into processes, and runs so many at a time.
import { launch } from './launch.mjs';
import { causeOf, isFailure, isToBlame, skipsWholeSuite, statusOf } from './verdict.mjs';

const BATCH_SECONDS = 10;
const BIG_MEMORY_JOBS = 2;

const secondsOf = (batch) => batch.reduce((sum, { seconds }) => sum + seconds, 0);
const needsBigMemory = ([{ suite }]) => suite.bigMemory;

/** Quick subtests share a process, to spare its start. The longest work comes first. */
function batchesOf(items, largest) {
  const batches = [];
  const open = new Map();
  for (const item of items) {
    const kind = `${item.suite.name} ${item.args}`;
    const batch = open.get(kind);
    if (batch?.length < largest && secondsOf(batch) + item.seconds <= BATCH_SECONDS) batch.push(item);
    else {
      batches.push([item]);
      if (item.seconds < BATCH_SECONDS) open.set(kind, batches.at(-1));
    }
  }
  return batches.sort((a, b) => secondsOf(b) - secondsOf(a));
}

/**
 * Whatever fails in a batch runs again alone, so that each failure has its own cause and log.
 *
 * @param record Takes the subtest, its result, and its log if it failed.
 * @param running Holds the batches now running.
 */
export async function runSubtests(items, options, record, running) {
  const queue = batchesOf(items, options.batch);
  const skippedSuites = new Set();

  async function run(batch) {
    const [{ suite, program, args }] = batch;
    const skipAll = () => {
      for (const item of batch) record(item, { status: 'skip', seconds: 0 });
    };
    if (skippedSuites.has(suite)) return skipAll();
    // -m turns off the suite's thread pool. The rest follow the subtests, as some are only read from the end.
    const words = [options.full ? '' : '-m', ...batch.map(({ subtest }) => subtest), ...args.split(' ')];
    const ending = await launch(program, words.filter(Boolean), options);
    if (skipsWholeSuite(ending)) {
      skippedSuites.add(suite);
      return skipAll();
    }
    const seconds = Number((ending.seconds / batch.length).toFixed(2));
    for (const item of batch) {
      const status = statusOf(item, ending);
      if (!isFailure(status)) record(item, { status, seconds, failedInBatch: item.failedInBatch });
      else if (batch.length === 1)
        record(item, { status, seconds, cause: causeOf(item, ending) }, ending.log);
      else queue.unshift([{ ...item, failedInBatch: isToBlame(item, ending) || undefined }]);
    }
  }

  function takeNext() {
    if (running.size >= options.jobs || process.uptime() >= (options['stop-after'] ?? Infinity)) return;
    const hasRoom = [...running.keys()].filter(needsBigMemory).length < BIG_MEMORY_JOBS;
    const at = queue.findIndex((batch) => hasRoom || !needsBigMemory(batch));
    return at < 0 ? undefined : queue.splice(at, 1)[0];
  }

  for (;;) {
    const batch = takeNext();
    if (batch)
      running.set(
        batch,
        run(batch).then(() => running.delete(batch)),
      );
    else if (running.size > 0) await Promise.race(running.values());
    else return;
  }
}
