const { runJob } = require('./job.cjs');

runJob(require('strictcl')).then(console.log);
