import { isMainThread } from 'node:worker_threads';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { runJob } from './job.cjs';

test(
  'the job runs',
  () => expect(runJob(cl, { willBeTerminated: !isMainThread })).resolves.toBe('job done'),
  120_000,
);
