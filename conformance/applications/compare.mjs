import assert from 'node:assert/strict';

export function largestDifference(values, reference) {
  assert.ok(reference.length > 0, 'The reference is empty.');
  assert.equal(
    values.length,
    reference.length,
    `There are ${values.length} values, not ${reference.length}.`,
  );
  return values.reduce((largest, value, at) => Math.max(largest, Math.abs(value - reference[at])), 0);
}

/** A NaN is never close. */
export function assertClose(values, reference, tolerance) {
  const difference = largestDifference(values, reference);
  assert.ok(difference <= tolerance, `The largest difference is ${difference}, and ${tolerance} is allowed.`);
}
