const assert = require('node:assert/strict');
const { runJob } = require('./job.cjs');

assert.ok(require('strictcl/compiler').translate('kernel void k() {}').ok);
runJob(require('strictcl')).then(console.log);
