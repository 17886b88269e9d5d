import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { Completion } = require('../../dist/objects/queue/completion');
const { CompletionPool } = require('../../dist/objects/queue/completion-pool');
const { CLError } = require('../../dist/common/error');
const { CL } = require('../../dist/spec/constants');

function leak(count, status) {
  const tally = { polls: 0, releases: 0 };
  const pool = new CompletionPool();
  for (let made = 0; made < count; made++) {
    const completion = new Completion(null);
    const poll = () => {
      tally.polls++;
      return status;
    };
    completion.start({ status: poll, failure: () => null, release: () => tally.releases++ }, [], false);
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
  const completion = new Completion(null);
  const times = () => {
    throw new CLError('CL_PROFILING_INFO_NOT_AVAILABLE', 'no times');
  };
  completion.start({ status: () => CL.COMPLETE, failure: () => null, times, release() {} }, [], true);
  expect(completion.status()).toBe(CL.COMPLETE);
});
