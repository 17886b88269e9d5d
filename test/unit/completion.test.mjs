import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { Completion, CompletionPool } = require('../../dist/objects/completion');
const { CLError } = require('../../dist/common/error');
const { CL } = require('../../dist/spec/constants');

function leak(count, status) {
  const tally = { polls: 0, releases: 0 };
  const pool = new CompletionPool();
  for (let made = 0; made < count; made++) {
    const completion = new Completion(CL.QUEUED);
    const poll = () => {
      tally.polls++;
      return status;
    };
    completion.follow({ status: poll, release: () => tally.releases++ }, false);
    pool.add(completion);
  }
  return tally;
}

test('leaked events that have completed go back to the back end with no help from the collector', () => {
  expect(leak(50_000, CL.COMPLETE).releases).toBeGreaterThan(48_000);
});

test('events that are still running are kept, at a cost that grows only with their number', () => {
  const { polls, releases } = leak(50_000, CL.RUNNING);
  expect(releases).toBe(0);
  expect(polls).toBeLessThan(2 * 50_000);
});

test('a command that the driver cannot time still completes', () => {
  const completion = new Completion(CL.QUEUED);
  const times = () => {
    throw new CLError('CL_PROFILING_INFO_NOT_AVAILABLE', 'no times');
  };
  completion.follow({ status: () => CL.COMPLETE, times, release() {} }, true);
  expect(completion.status()).toBe(CL.COMPLETE);
});
