// Two worker threads at once, and a third after they have ended.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');

async function runWorker() {
  assert.deepEqual(await once(new Worker(require.resolve('./require.cjs')), 'exit'), [0]);
}

Promise.all([runWorker(), runWorker()]).then(runWorker);
