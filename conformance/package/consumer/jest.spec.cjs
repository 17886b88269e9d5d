const { runJob } = require('./job.cjs');

// jest loads a package afresh for each test file, as it does here for each test.
beforeEach(() => jest.resetModules());

test.each([1, 2])(
  'the job runs, load %i',
  () => expect(runJob(require('strictcl'))).resolves.toBe('job done'),
  120_000,
);
